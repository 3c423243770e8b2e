"""A census as a Result: its layers and their styles, with the pages and handouts."""

from dataclasses import replace
from typing import Any

import numpy as np

from puzzlemap.puzzles.common.answers import frames_layer, members_table, on_board
from puzzlemap.puzzles.figures.drawn import Drawn
from puzzlemap.puzzles.figures.handouts import cutting, question
from puzzlemap.puzzles.figures.pages import LETTERS, Pages
from puzzlemap.puzzles.figures.wording import subject
from puzzlemap.result import Result

MOST_CAPTION_LETTERS = 40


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
        styles={"figures": pages.style(), "vertices": replace(LETTERS, visible=pages.lettered, label_pt=9)},
        tables={"members": members_table(board, np.repeat(figures["frame"].to_numpy(), drawn.n_cells), drawn.cells)},
        title=f"{what[0].upper()}{what[1:]} in a drawing",
        headline=pages.headline(),
        pages=pages.all(),
        preview=pages.preview(),
        question=question(pages, spec.worksheet) if spec.worksheet else None,
        cutting=cutting(board) if spec.template else None,
    )
    frames = frames_layer(board, figures["dx"].to_numpy(), figures["dy"].to_numpy(), captions)
    return on_board(result, board, frames, spec)
