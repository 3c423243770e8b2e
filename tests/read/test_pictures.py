import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlemap.errors import InputError
from puzzlemap.geometry.grids import cell_polygons
from puzzlemap.read.pictures import read_picture


@pytest.mark.parametrize(
    "picture",
    ["ab.\n.cd", "ab\n cd\n\n", "ab. \r\n.cd\r\n", ["ab", ".cd"], "a b .\n. c d", "a\tb\t...\n...\tc\td", "ab\n\xa0cd"],
)
def test_ways_to_type_one_picture(picture):
    read = read_picture(picture, "square")
    assert (read.places.tolist(), read.labels, read.doubt) == ([[0, 0], [0, 1], [1, 1], [1, 2]], list("abcd"), "")


def test_accents_and_emoji_take_one_column():
    read = read_picture("e\u0301\u2b1c\ufe0fx", "square")
    assert (read.places[:, 1].tolist(), read.labels[0]) == ([0, 1, 2], "é")


def test_a_triangle_points_the_way_it_is_typed():
    down, up = cell_polygons("triangle", read_picture("v^", "triangle").places)
    assert down.centroid.y > up.centroid.y


@pytest.mark.parametrize(
    ("picture", "doubt"),
    [("Jan Feb Mar\nApr May", True), ("x x x\nx", True), ("xx xx\nxx xx", True), ("x x\nxxx\nx x", False)],
)
def test_a_picture_that_may_be_misread_gets_a_notice(picture, doubt):
    assert bool(read_picture(picture, "square").doubt) == doubt


@pytest.mark.parametrize(
    ("picture", "grid", "message"),
    [
        ("x x\nx x", "hex", "row 2, column 1 of the picture is off the grid"),
        ("^v\n^v", "triangle", "row 2, column 1 of the picture is off the grid"),
        ("^x", "triangle", '"x" in row 1, column 2 of the picture is not a triangle'),
        ("xx\n\tx", "square", "Row 2 of the picture has a tab"),
        ("...", "square", "no cells"),
    ],
)
def test_a_bad_picture_is_refused_with_the_place(picture, grid, message):
    with pytest.raises(InputError, match=message):
        read_picture(picture, grid)


@settings(max_examples=300)
@given(st.text("x^v. \n\t\u0301\u200b", max_size=12) | st.text(), st.sampled_from(["square", "hex", "triangle"]))
def test_any_text_gives_cells_that_fit_together_or_our_own_error(text, grid):
    try:
        read = read_picture(text, grid)
    except InputError:
        return
    assert shapely.coverage_is_valid(cell_polygons(grid, read.places))
