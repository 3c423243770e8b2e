"""What a class holds: the worksheet with its answer key, and the shapes to cut out."""

from dataclasses import replace

import shapely

from puzzlemap.geometry.board import Board
from puzzlemap.options import WorksheetOptions
from puzzlemap.puzzles.common.wording import counted
from puzzlemap.puzzles.figures.pages import LETTERS, MOST_TABLE_ROWS, Pages
from puzzlemap.puzzles.figures.wording import subject
from puzzlemap.result import INK, Block, Cutting, Grid, Map, Overlay, Part, Question, Row, Style, Text

MOST_LETTERS = 52
"""A to Z, and A1 to Z1. More would not fit in the drawing, and would spell nothing that a class could read."""
MOST_IN_KEY, KEY_MM = 600, 18
MOST_LOOSE_CELLS = 200
BLANKS, BLANK_MM = 24, 24
"""The number of blank boards depends only on the paper, so it gives nothing away."""

DRAWING = Style(stroke=INK, width=0.45)
BLANK = Style(stroke="#6b7078", width=0.2)


def question(pages: Pages, wording: WorksheetOptions) -> Question:
    puzzle, total = pages.drawn.puzzle, pages.summary["figures"]
    lettered = len(pages.vertices) <= MOST_LETTERS
    letters = Overlay(pages.vertices, LETTERS if pages.lettered else replace(LETTERS, label_pt=7, size=0.8))
    drawing = Map([Overlay(puzzle.board.cells, DRAWING), *([letters] if lettered else [])])
    blanks = Grid(
        rows=[Row(range(1, BLANKS + 1))], backdrop=[Overlay(puzzle.board.cells, BLANK)], frame_mm=BLANK_MM, aside=True
    )

    # A worksheet in another language gets a key without English in it.
    in_words = wording.key_title == WorksheetOptions().key_title

    def label(size: int) -> str:
        return counted(size, "cell") if in_words else f"{size} □"

    rows = [Row(frames, label(size)) for size, frames in pages.by_size(MOST_IN_KEY).items()]
    count = f"{wording.answer_line}: {'' if pages.summary['complete'] else '≥ '}{total:,}"
    key: list[Block] = [Text(pages.headline(orbits=False) if in_words else count, "lead")]
    if 0 < (shown := min(len(pages.drawn), MOST_IN_KEY)) < total:
        key.append(Text(f"This key shows at most {shown:,} of them." if in_words else f"{shown:,} / {total:,}"))
    if lettered:
        key.append(replace(drawing, height=0.25) if pages.lettered else drawing)
        key += [pages.spelt_out(row.label, row.frames) for row in rows]
    elif 0 < len(counts := pages.summary["by_n_cells"] or {}) <= MOST_TABLE_ROWS:
        key.append(Text("; ".join(f"{label(int(size))}: {number:,}" for size, number in counts.items())))
    if rows:
        key.append(pages.grid(rows, replace(pages.style("n_cells"), legend=None), captions=lettered, least_mm=KEY_MM))
    return Question(
        text=f"How many {subject(puzzle.wanted)} can you find along the lines of this drawing?",
        blocks=[drawing if pages.frame_mm <= BLANK_MM else replace(drawing, height=0.7)],
        blanks=blanks if pages.frame_mm <= BLANK_MM else None,
        key=key,
        answer_line=True,
    )


def cutting(board: Board) -> Cutting:
    """The board with its lines engraved and, unless they are many, a loose copy of each cell to lay figures with."""
    engraved, named, centres = (
        replace(BLANK, label="cell"),
        Style(stroke=None, label="cell"),
        board.cells.representative_point(),
    )
    parts = [
        Part(part, [Overlay(board.cells[centres.intersects(part)], engraved)])
        for part in shapely.get_parts(board.outline)
    ]
    if len(board) <= MOST_LOOSE_CELLS:
        parts += [
            Part(cell, [Overlay(board.cells.iloc[[number]], named)]) for number, cell in enumerate(board.polygons)
        ]
    return Cutting(parts, board.shortest_edge)
