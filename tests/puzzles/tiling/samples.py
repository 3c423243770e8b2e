"""Puzzles that several tests share."""

from pathlib import Path

import puzzlemap

ROOT = Path(__file__).parents[3]
METEOR = {"board": str(ROOT / "layers/meteor-board.geojson"), "pieces": str(ROOT / "layers/meteor-pieces.geojson")}


def rectangle(columns, rows):
    return {"grid": "square", "shape": "rectangle", "size": [columns, rows]}


def solve(**keys):
    return puzzlemap.solve(**{"kind": "tiling", "workers": 1, **keys})
