"""A census as a Result: its layers and their styles, with the pages and handouts."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame

from puzzlemap.geometry import sheet
from puzzlemap.geometry.board import Board
from puzzlemap.puzzles.common.answers import frames_layer, members_table, on_board
from puzzlemap.puzzles.figures.drawn import Drawn
from puzzlemap.puzzles.figures.handouts import cutting, question
from puzzlemap.puzzles.figures.pages import LETTERS, Pages
from puzzlemap.puzzles.figures.wording import subject
from puzzlemap.result import HAIRLINE, Result, Style

MOST_CAPTION_LETTERS = 40
MOST_LINES = 100_000
"""In all frames together. Later frames show only the board's outline."""
CELLS_ON_SCREEN = 6000
"""As many as can be told apart in all the frames of one view."""
FIRST_FRAMES = 4, 48
"""The least and the most that a view of part of the sheet is fitted to."""

LINES = Style(stroke=HAIRLINE, width=0.12)


def _inner_lines(board: Board) -> shapely.MultiLineString:
    """Return the lines between the cells, each straight run as one segment."""
    mesh = board.mesh
    onward, inner = mesh.onward(board.straight), (mesh.cell >= 0) & (mesh.cell[mesh.twin] >= 0)
    runs_on = inner & (onward >= 0) & inner[onward]
    firsts = np.setdiff1d(np.flatnonzero(inner), onward[runs_on])
    last = np.where(runs_on, onward, np.arange(len(inner)))
    for _ in range(len(last).bit_length()):
        last = last[last]
    ends = np.column_stack([mesh.tail[firsts], mesh.head[last[firsts]]])
    return shapely.MultiLineString(list(mesh.vertices[ends[ends[:, 0] < ends[:, 1]]]))


def _lines_layer(board: Board, frames: GeoDataFrame) -> GeoDataFrame:
    """Repeat the drawing in the frames, or a figure would float in an empty outline."""
    lines = _inner_lines(board)
    first = frames.head(MOST_LINES // len(lines.geoms) if lines.geoms else 0)
    return sheet.layer(sheet.moved(lines, first["dx"], first["dy"]), **first[["frame", "dx", "dy"]])


def _first_view(board: Board, frames: GeoDataFrame) -> tuple[float, float, float, float]:
    """Return the bounds of the whole sheet if it can be read at one look, and else of its first frames."""
    readable = CELLS_ON_SCREEN // max(len(board), 12)
    shown = frames.geometry.head(int(np.clip(readable, *FIRST_FRAMES)))
    west, south, east, north = shapely.total_bounds(
        [board.outline, *frames.geometry] if len(frames) <= readable else shown
    ).tolist()
    return west, south, east, north


def present(summary: dict[str, Any], drawn: Drawn) -> Result:
    board, spec, pages = drawn.puzzle.board, drawn.puzzle.spec, Pages(summary, drawn)
    figures, what = pages.figures, subject(drawn.puzzle.wanted)
    captions = [
        f"{name.capitalize()}{f' {corners}' if len(corners) <= MOST_CAPTION_LETTERS else ''}, orbit {orbit}"
        for name, corners, orbit in zip(drawn.shapes.names, drawn.corner_names, drawn.orbit.tolist(), strict=True)
    ]
    result = Result(
        summary=summary,
        layers={"figures": figures, "vertices": pages.vertices},
        styles={
            "figures": replace(pages.style(), piled=not spec.offset),
            "vertices": replace(LETTERS, visible=pages.lettered and not spec.offset, label_pt=9),
        },
        tables={"members": members_table(board, np.repeat(figures["frame"].to_numpy(), drawn.n_cells), drawn.cells)},
        title=f"{what[0].upper()}{what[1:]} in a drawing",
        headline=pages.headline(),
        pages=pages.all(),
        preview=pages.preview(),
        question=question(pages, spec.worksheet) if spec.worksheet else None,
        cutting=cutting(board) if spec.template else None,
    )
    frames = frames_layer(board, figures["dx"].to_numpy(), figures["dy"].to_numpy(), captions)
    result.view = _first_view(board, frames)
    result = on_board(result, board, frames, spec)
    if spec.offset and len(lines := _lines_layer(board, frames)):
        result.layers = {"frames": frames, "lines": lines} | result.layers
        result.styles["lines"] = LINES
    return result
