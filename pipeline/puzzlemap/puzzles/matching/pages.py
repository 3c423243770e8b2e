"""What is printed: the solution maps, a worksheet, and the parts to cut out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from pandas import DataFrame

from puzzlemap.geometry import sheet
from puzzlemap.options import WorksheetOptions
from puzzlemap.puzzles.common.answers import FAINT_BOARD, OUTLINE
from puzzlemap.puzzles.common.wording import counted
from puzzlemap.puzzles.matching.check import check
from puzzlemap.puzzles.matching.layers import PIECE, Drawing, texts
from puzzlemap.result import Block, Cutting, Grid, Map, Overlay, Page, Part, Question, Result, Row, Style, Table, Text

NAME = Style(stroke=None, label="text", label_pt=16)
TURN = Style(stroke=None, label="text", label_pt=9)
MOST_IN_KEY = 12
MOST_CELLS_IN_TABLE = 64
MOST_CELLS_ON_ONE_SHEET = 36


def with_pages(result: Result, drawing: Drawing) -> Result:
    """Add the words and the pages to a result."""
    headline, spec = _headline(result.summary), drawing.puzzle.spec
    return replace(
        result,
        title="A new edge-matching puzzle" if spec.design else "An edge-matching puzzle",
        headline=headline,
        view=drawing.view,
        pages=_Pages(drawing, headline),
        question=Printed(drawing).question(headline) if spec.worksheet else None,
        cutting=Printed(drawing).cutting() if spec.template else None,
    )


@dataclass
class _Pages(Sequence[Page]):
    """Made only if they are read, since that takes longer than solving most puzzles."""

    drawing: Drawing
    headline: str

    @cached_property
    def _made(self) -> list[Page]:
        drawing, printed, lead = self.drawing, Printed(self.drawing), Text(self.headline, "lead")
        puzzle = printed.puzzle_blocks(named=True)
        if not drawing.drawn:
            return [Page([lead, *puzzle])]
        others = [Page(printed.orbits())] if drawing.solved.orbit[drawing.drawn - 1] else []
        apart = drawing.puzzle.spec.design is not None
        return [
            Page([lead, *printed.first_solution()]),
            *others,
            Page([Text("The tray and the pieces", "heading"), *puzzle], apart=apart),
        ]

    def __getitem__(self, index: Any) -> Any:
        return self._made[index]

    def __len__(self) -> int:
        return len(self._made)


def _headline(summary: dict[str, Any]) -> str:
    solutions, orbits = counted(summary["solutions"], "solution"), summary["orbits"]
    if not summary["solutions"]:
        return f"{'There is no solution.' * summary['complete']} {summary['reason']}".strip()
    if summary.get("unique") is False:
        return f"The new puzzle has at least {solutions}. It is not proved to have only one."
    if not summary["complete"]:
        return f"The search stopped at {solutions}; there may be more."
    subject = f"The {counted(summary['cells'], 'new piece' if 'unique' in summary else 'piece')}"
    ways = f"{subject} {'fits' if summary['cells'] == 1 else 'fit'} in"
    if orbits == 1:
        return f"{ways} exactly one way{', apart from turning the whole tray' * (summary['solutions'] > 1)}."
    turning = f", or {orbits:,} apart from turning the whole tray" * (orbits != summary["solutions"])
    return f"{ways} {counted(summary['solutions'], 'way')}{turning}."


class Printed:
    """The blocks that the pages share."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.puzzle, self.shapes = drawing, drawing.puzzle, drawing.shapes
        self.board, self.tray = self.puzzle.board, self.puzzle.tray
        self.outline = Overlay(sheet.layer([self.board.outline]), OUTLINE)
        self.spots, self.hubs = self.shapes.half_discs(), self.shapes.hubs()

    @cached_property
    def border(self) -> list[Overlay]:
        if not self.puzzle.border:
            return []
        discs = self.shapes.half_discs(outside=True)[self.puzzle.sides.border]
        labels = self.drawing.labelled(self.puzzle.numbered(self.puzzle.border))
        return [Overlay(sheet.layer(discs, **labels), self.drawing.spot_style)]

    def legend(self) -> str:
        marks = zip(self.drawing.marks, self.puzzle.labels, strict=True)
        letters = ", ".join(
            f"{mark}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{label}" for mark, label in marks if mark != label
        )
        turning = " ↻2 is two steps clockwise from the way it is listed." * self.puzzle.spec.rotate
        return f"Each piece has its name in the middle.{turning}{f' Spots: {letters}.' * bool(letters)}"

    def solution(self, drawing: Drawing, number: int, height: float) -> Map:
        """Return one solution, large."""
        pieces, turns = (values[number] for values in drawing.placed)
        names = texts([piece.name for piece in self.puzzle.pieces], pieces)
        corners = self.shapes.corners()[self.tray.starts[:-1] + turns][turns > 0]
        overlays = [
            Overlay(self.board.cells, PIECE),
            Overlay(sheet.layer(self.spots, **drawing.labelled(drawing.solved.listed[number])), drawing.spot_style),
            *self.border,
            Overlay(self.board.cells, replace(PIECE, fill=None)),
            self.outline,
            Overlay(sheet.layer(self.hubs, text=names), NAME),
            Overlay(sheet.layer(corners, text=[f"↻{turn}" for turn in turns[turns > 0]]), TURN),
        ]
        return Map(overlays, height=height)

    def first_solution(self) -> list[Block]:
        drawing, note = self.drawing, Text(self.legend(), "note")
        if len(self.board) > MOST_CELLS_IN_TABLE:
            return [self.solution(drawing, 0, 0.75), note]
        columns = drawing.y_columns(drawing.solved.listed[:1])
        rows = drawing.layers["solutions"].iloc[: len(self.board)]
        table = DataFrame(rows[["cell", "piece", "turn"]]).assign(**columns)
        table.columns = [name.replace("_", " ").capitalize() for name in table.columns]
        caption = "The Y table: each cell's spots, clockwise from its leftmost corner"
        return [self.solution(drawing, 0, 0.52), note, Table(table, caption)]

    def _small_multiples(self, drawing: Drawing, most: int | None = None) -> Grid:
        """Return the first solution of each orbit."""
        frames = (np.flatnonzero(drawing.solved.element[: drawing.drawn] == 0)[:most] + 1).tolist()
        solutions, border = drawing.layers["solutions"], self.border
        hubs = sheet.layer(np.tile(self.hubs, drawing.drawn), frame=solutions["frame"], text=solutions["piece"])
        west, south, east, north = self.board.bounds
        return Grid(
            rows=[Row(frames)],
            overlays=[
                Overlay(drawing.layers["spots"], drawing.spot_style),
                Overlay(solutions, replace(PIECE, fill=None, width=0.25)),
                Overlay(hubs, NAME),
            ],
            backdrop=[Overlay(self.board.cells, PIECE), *border, self.outline],
            captions={frame: f"Solution {frame:,}" for frame in frames},
            frame_mm=min(2.05 * max(east - west, north - south) / self.shapes.radius, 170),
            noun="solutions",
        )

    def orbits(self) -> list[Block]:
        drawn, total = self.drawing.drawn, self.drawing.solved.solutions
        notes = [f"The GIS layers hold the first {drawn:,} of {total:,} solutions."] * (drawn < total)
        notes += ["Of those that differ only by a turn of the tray, one is printed."] * (len(self.drawing.elements) > 1)
        grid = replace(self._small_multiples(self.drawing), heading="Solutions")
        return [Text(" ".join(notes), "note"), grid] if notes else [grid]

    @cached_property
    def pieces(self) -> list[Overlay]:
        """Each piece as it is listed, in a frame of its own, on the first cell with as many sides."""
        pieces, frames = self.puzzle.pieces, np.arange(1, len(self.board) + 1)
        sizes = np.array([len(piece.labels) for piece in pieces])
        cells = (self.tray.sides == sizes[:, None]).argmax(axis=1)
        spots = np.concatenate([self.spots[self.tray.spots(cell)] for cell in cells])
        labels = self.drawing.labelled(self.puzzle.numbered(tuple(label for piece in pieces for label in piece.labels)))
        return [
            Overlay(sheet.layer(self.board.polygons[cells], frame=frames), PIECE),
            Overlay(sheet.layer(spots, frame=np.repeat(frames, sizes), **labels), self.drawing.spot_style),
            Overlay(sheet.layer(self.hubs[cells], frame=frames, text=[piece.name for piece in pieces]), NAME),
        ]

    def empty_tray(self, *, named: bool) -> list[Overlay]:
        cells = Overlay(self.board.cells, replace(FAINT_BOARD, width=0.25, label="cell" if named else None))
        return [cells, *self.border, self.outline]

    def puzzle_blocks(self, *, named: bool) -> list[Block]:
        """Return the empty tray, then the pieces."""
        frames = [Row(range(1, len(self.board) + 1))]
        return [
            Map(self.empty_tray(named=named), height=0.42),
            Grid(rows=frames, overlays=self.pieces, frame_mm=20, noun="pieces", aside=True),
        ]

    def to_one_scale(self) -> list[Block]:
        """Return the tray above its pieces, which fit it when cut out, if one sheet has the room."""
        if len(self.board) > MOST_CELLS_ON_ONE_SHEET:
            return self.puzzle_blocks(named=False)
        west, south, east, north = self.board.bounds
        boxes = self.pieces[0].features.bounds.to_numpy()
        step = (boxes[:, 2:] - boxes[:, :2]).max(axis=0) + 0.6 * self.shapes.radius
        paper_width, paper_height = self.puzzle.spec.page.size_mm

        def misfit(columns: int) -> tuple[float, int]:
            rows = -(-len(boxes) // columns)
            width, height = max(east - west, columns * step[0]), north - south + rows * step[1]
            return max(width / (paper_width - 30), height / (paper_height - 90)), columns * rows

        columns = min(range(1, len(boxes) + 1), key=misfit)
        row, column = np.divmod(np.arange(len(boxes)), columns)
        dx = (west + east) / 2 + (column - (columns - 1) / 2) * step[0] - boxes[:, ::2].mean(axis=1)
        dy = south - 2 * self.shapes.radius - row * step[1] - boxes[:, 3]
        overlays = self.empty_tray(named=False)
        for overlay in self.pieces:
            at, shapes = overlay.features["frame"].to_numpy() - 1, overlay.features.geometry.to_numpy()
            overlays.append(Overlay(overlay.features.set_geometry(sheet.moved(shapes, dx[at], dy[at])), overlay.style))
        return [Map(overlays, height=0.8)]

    def question(self, headline: str) -> Question:
        spec, marks = self.puzzle.spec, dict(zip(self.puzzle.labels, self.drawing.marks, strict=True))
        text = "Put one piece on each cell, so that the two halves of every spot match."
        if spec.pairs:
            pairs = ", ".join(f"{marks[head]} with {marks[tail]}" for head, tail in spec.pairs[:12])
            text = (
                f"Put one piece on each cell, so that every spot joins a pair{f': {pairs}' * (len(spec.pairs) <= 12)}."
            )
        text += " Along the border, a piece must show the same as the tray." * bool(self.border)
        text += " You may turn the pieces." if spec.rotate else " Do not turn the pieces."

        # The key shows an answer even where "draw" keeps all out of the layers.
        answers = replace(
            self.drawing, drawn=min(len(self.drawing.solved.listed), MOST_IN_KEY * len(self.drawing.elements))
        )
        check(self.puzzle, answers.layers, answers.frames)
        key: list[Block] = [Text(headline, "lead")]
        if answers.drawn and answers.solved.orbit[answers.drawn - 1]:
            key.append(self._small_multiples(answers, MOST_IN_KEY))
            if (answers.solved.orbits or np.inf) > MOST_IN_KEY:
                key.append(Text("These are only the first few.", "note"))
        elif answers.drawn:
            key += [self.solution(answers, 0, 0.6), Text(self.legend(), "note")]
        if answers.drawn and spec.worksheet and spec.worksheet.key_title != WorksheetOptions().key_title:
            key = [block for block in key if not isinstance(block, Text)]  # it is in another language
        return Question(text=text, blocks=self.to_one_scale(), key=key)

    def cutting(self) -> Cutting:
        rim = shapely.buffer(self.board.outline, 1.5 * self.shapes.radius, join_style="mitre")
        parts = [Part(rim, self.empty_tray(named=False))]
        by_frame = [dict(list(overlay.features.groupby("frame"))) for overlay in self.pieces]
        for frame, outline in enumerate(self.pieces[0].features.geometry, 1):
            marks = [Overlay(by_frame[layer][frame], self.pieces[layer].style) for layer in (1, 2)]
            parts.append(Part(outline, marks))
        return Cutting(parts, float(self.shapes.lengths.min()))
