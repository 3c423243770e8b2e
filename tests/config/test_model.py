import re

import pytest

from puzzlemap import InputError
from puzzlemap.config.model import read_config

STAR = "puzzles:\n  star:\n    kind: figures\n    board: star.geojson\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "config.yaml").write_text(text, "utf-8")
        return read_config(tmp_path / "config.yaml")

    return read_text


def test_defaults(read, tmp_path):
    config = read(STAR)
    assert config.output == tmp_path / "outputs"
    assert list(config.formats) == ["gpkg", "shp", "qgis", "pdf", "html"]
    assert config.puzzles["star"].page.size_mm == (210, 297)


def test_letter_case_of_keys_and_choices_changes_nothing(read):
    typed = "Puzzles:\n  star:\n    KIND: Figures\n    Board: star.geojson\n    Page: {Paper: LETTER}\n"
    assert read(typed).puzzles == read(STAR + "    page: {paper: letter}\n").puzzles


def test_a_puzzle_overrides_the_page_key_by_key(read):
    shared = "page: {paper: A3, grayscale: true, colors: {a: red, b: red}}\n"
    page = read(shared + STAR + "    page: {grayscale: false, colors: {b: '#00f'}}\n").puzzles["star"].page
    assert (page.paper, page.grayscale, page.colors) == ("a3", False, {"a": "#ff0000", "b": "#0000ff"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STAR + "    sidez: 6\n", r'line 5: puzzles.star.sidez: .* Did you mean "sides"'),
        (STAR + "    draw: many\n", r'line 5: puzzles.star.draw: "many" .* whole number'),
        (STAR + "    sides: 3, 4\n", r"line 5: puzzles.star.sides: .* in brackets: \[3, 4\]"),
        (STAR + "    draw: -1\n", r'line 5: .*"-1" is out of range. It must be at least 0'),
        (STAR + "    time_limit: nan\n", r'line 5: .*"nan"'),
        (STAR + "    draw: 1\n    DRAW: 2\n", "line 6: .*given twice"),
        (STAR + "    page:\n      paper: leter\n", r'line 6: puzzles.star.page.paper: .* Did you mean "letter"'),
        (STAR + "    page: {colors: {a: gren}}\n", r'page.colors.a: "gren" is not a color.*"green"'),
        (STAR + "    site: {lon: 3}\n", r'line 5: puzzles.star.site: the key "lat" is missing'),
        (STAR + "    worksheet: maybe\n", "line 5: puzzles.star.worksheet: .*keys are: question"),
        (STAR.replace("figures", "figure"), r'line 3: .* Did you mean "figures"'),
        (STAR.replace("    kind: figures\n", ""), 'line 2: .*"kind" is missing'),
        ("formats: [pdf, gpgk]\n" + STAR, r'line 1: formats\[2\]: .* Did you mean "gpkg"'),
        (STAR.replace("puzzles", "puzzle"), 'line 1: .* Did you mean "puzzles"'),
        (STAR + STAR.replace("puzzles:\n", "").replace("star:", "Star:"), 'line 5: .*shares its folder with "star"'),
        ("", "holds no puzzles"),
    ],
)
def test_an_error_says_where_what_and_what_to_do(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "..", "a\\b", "C:x", ".lock", "index.html", "NUL", "x" * 200])
def test_a_name_cannot_lead_out_of_the_output_folder(read, name):
    with pytest.raises(InputError, match="cannot name a folder"):
        read(STAR.replace("star:", f"'{name}':"))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("\n      aa\n      bb", 'joins these rows into one. Put "|"'),
        (" >\n      aa\n      bb", 'joins these rows into one. Put "|"'),
        ("\n      x.x\n      #x#", "row on line 6 as a comment"),
        ("\n      -  a\n      - bbb", "drops the spaces before a row"),
    ],
)
def test_a_picture_that_yaml_would_change_is_refused(read, rows, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(f"puzzles:\n  p:\n    kind: quadratis\n    home:{rows}\n")


def test_other_text_may_run_over_lines_and_lists_may_be_ragged(read):
    star = read(STAR + "    title: A long\n      title #to do\n    sides:\n      - 3\n      -   4\n").puzzles["star"]
    assert (star.title, star.sides) == ("A long title", [3, 4])
