import geopandas
import pytest
import shapely
from matplotlib.figure import Figure

import puzzlemap
from tests.command import STAR, contents, summary, write_config


def test_solve_takes_a_geodataframe_and_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    board = geopandas.read_file(STAR["board"])
    before = board.copy()
    result = puzzlemap.solve(kind="figures", board=board, sides=6, workers=1)
    assert (result.summary["figures"], len(result.layers["figures"])) == (100, 100)
    assert isinstance(result, puzzlemap.Result)
    assert board.equals(before)
    assert not contents(tmp_path)


def test_solve_names_a_wrong_key():
    with pytest.raises(puzzlemap.InputError, match='Did you mean "sides"'):
        puzzlemap.solve(**STAR, side=6)


def test_plot_and_write(tmp_path):
    result = puzzlemap.solve(**STAR, sides=3)
    figure = puzzlemap.plot(result)
    assert isinstance(figure, Figure)
    figure.savefig(tmp_path / "mine.svg")
    result.name = "triangles"
    puzzlemap.write(result, str(tmp_path))
    assert {"mine.svg", "triangles.gpkg", "triangles.pdf", "shp/figures.shp"} <= set(contents(tmp_path))
    assert summary(tmp_path) == result.summary


def test_write_keeps_to_its_folder(tmp_path):
    result = puzzlemap.solve(**STAR, sides=3)
    result.name = "../outside"
    with pytest.raises(puzzlemap.InputError, match="cannot name a folder"):
        puzzlemap.write(result, tmp_path / "inside")
    assert not contents(tmp_path)


def test_run_returns_results_even_if_the_outputs_are_up_to_date(tmp_path):
    config = write_config(tmp_path, {"star": STAR | {"sides": 3}}, formats=[])
    file = tmp_path / "outputs/star/summary.json"
    seen = [(puzzlemap.run(str(config))["star"].summary["figures"], file.stat().st_ino) for _ in range(2)]
    assert seen == [(20, file.stat().st_ino)] * 2


def test_run_publishes_the_others_before_it_raises(tmp_path):
    config = write_config(tmp_path, {"bad": STAR | {"board": "absent.shp"}, "good": STAR}, formats=[])
    with pytest.raises(puzzlemap.InputError, match=r"absent\.shp"):
        puzzlemap.run(config)
    assert summary(tmp_path / "outputs/good")["figures"] == 442


def test_accents_match_however_they_are_stored(tmp_path):
    squares = [shapely.box(x, 0, x + 1, 1) for x in range(3)]
    board = geopandas.GeoDataFrame({"cell": ["Fe\u0301v", "Mar", "Avr"]}, geometry=squares, crs=3857)
    board.to_file(tmp_path / "anne\u0301e.gpkg")
    puzzles = {
        name: {"kind": "tiling", "board": f"ann{e}e.gpkg", "pieces": "dominoes", "blocked": [f"F{e}v"]}
        for name, e in (("composed", "\xe9"), ("apart", "e\u0301"))
    }
    results = puzzlemap.run(write_config(tmp_path, puzzles, formats=[]))
    assert [result.summary["solutions"] for result in results.values()] == [1, 1]
