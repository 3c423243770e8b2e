from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from puzzlemap.publish.paper import figure, write_preview
from puzzlemap.result import Map, Style
from tests.printed import where
from tests.publish.paper.samples import answers, board, result, typical


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


@pytest.mark.parametrize("count", [1, 7, 400])
def test_a_preview_fills_its_picture_and_keeps_off_the_edge(tmp_path, count):
    write_preview(result([answers(count)]), tmp_path / "preview.png")
    inked = ~where(pixels(tmp_path / "preview.png"), "#ffffff")
    assert inked.shape == (900, 1200)
    assert inked.mean() > 0.4
    assert inked[20:-20, 20:-20].sum() == inked.sum()


def test_the_chosen_preview_comes_before_the_pages(tmp_path):
    chosen = Map([replace(board(), style=Style(fill="#ff0000"))])
    write_preview(typical(2, preview=chosen), tmp_path / "preview.png")
    assert where(pixels(tmp_path / "preview.png"), "#ff0000").mean() > 0.3


def test_a_figure_saves_at_any_resolution_and_shows_in_a_notebook(tmp_path, poppler):
    drawn = figure(result([answers(4)], title="Costs $5 & $6"))
    assert isinstance(drawn, Figure)
    shares = []
    for dpi in (60, 180):
        drawn.savefig(tmp_path / "figure.png", dpi=dpi, bbox_inches="tight")
        shares.append(where(pixels(tmp_path / "figure.png"), "#77aadd").mean())
    assert shares[0] == pytest.approx(shares[1], rel=0.3)
    assert shares[0] > 0.01
    drawn.savefig(tmp_path / "figure.pdf")
    assert "Costs $5 & $6" in poppler.texts(tmp_path / "figure.pdf")[0]
    assert drawn._repr_png_().startswith(b"\x89PNG")
