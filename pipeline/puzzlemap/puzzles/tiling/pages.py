"""A tiling on paper: the book of solutions, the worksheet, and the parts to cut out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from pandas import DataFrame

from puzzlemap import limits
from puzzlemap.puzzles.common.answers import backdrop
from puzzlemap.puzzles.common.wording import counted
from puzzlemap.puzzles.tiling import texts
from puzzlemap.puzzles.tiling.answers import Answers, Case
from puzzlemap.puzzles.tiling.drawing import Drawing
from puzzlemap.result import Block, Cutting, Grid, Map, Overlay, Page, Part, Question, Row, Table, Text

KEY_FRAMES = 12
"""The most solutions in an answer key. One is as good as another, so a few will do."""
PRINTED_VARIANTS = 300
PAGEFUL = 20
"""Combinations that start with the same cell, as a month's dates do, have a page of their own if they are so many."""


@dataclass(frozen=True, eq=False)
class Pages:
    drawing: Drawing
    layers: Mapping[str, GeoDataFrame]
    cases: Sequence[Case]
    answers: Answers
    summary: dict[str, Any]

    @cached_property
    def _lead(self) -> Text:
        return Text(texts.headline(self.drawing.puzzle, self.summary), "lead")

    def _table(self, height: float, *, numbers: bool) -> Map:
        across, down = self.drawing.puzzle.spec.page.size_mm
        return Map(self.drawing.table(across / (down * height), numbers=numbers), height=height)

    @cached_property
    def _setting_out(self) -> Map:
        return self._table(0.75, numbers=not self.drawing.puzzle.spec.design)

    @cached_property
    def _shown(self) -> np.ndarray:
        """The rows of the solutions to print: one of each orbit, or one for each combination of bare cells."""
        answers = self.answers
        return np.unique(answers.case, return_index=True)[1] if self.drawing.puzzle.choices else answers.leaders

    def _solutions(self, rows: np.ndarray, *, heading: str = "") -> Grid:
        puzzle, drawing = self.drawing.puzzle, self.drawing
        frames = (rows + 1).tolist()
        captions = dict(zip(frames, map(str, frames), strict=True))
        if puzzle.choices:
            names = (puzzle.choice_name(puzzle.choices[case]) for case in self.answers.case[rows].tolist())
            captions = dict(zip(frames, names, strict=True))
        style = drawing.solution_style
        # Letters are what tells pieces apart without color; otherwise, on a crowded page, a legend is clearer.
        if style.label and len(frames) > KEY_FRAMES and not puzzle.spec.page.grayscale:
            style = replace(style, label=None, legend="{}")
        overlays = [Overlay(self.layers["solutions"], style)]
        if "blocked" in self.layers:
            overlays.append(Overlay(self.layers["blocked"], drawing.bare_style))
        west, south, east, north = puzzle.board.bounds
        cell_mm = 3.4 if drawing.named else 3.2
        return Grid(
            rows=[Row(frames)],
            overlays=overlays,
            backdrop=backdrop(puzzle.board),
            captions=captions if len(frames) > 1 or puzzle.choices else {},
            heading=heading,
            frame_mm=float(np.clip(cell_mm * max(east - west, north - south) / drawing.gap, 18, 170)),
            noun="combinations" if puzzle.choices else "orbits" if len(rows) < len(self.answers) else "solutions",
        )

    def _heading(self) -> str:
        solutions, orbits, shown = self.summary["solutions"], self.summary["orbits"], len(self._shown)
        if self.drawing.puzzle.choices:
            return "One solution for each combination of bare cells"
        if shown < len(self.answers):
            which = f"each of {'the ' if shown == orbits else ''}{shown:,} orbits" if shown > 1 else "one orbit"
            return f"One solution from {which}; symmetry gives the rest"
        if shown < solutions:
            return f"{shown:,} of the {solutions:,} solutions"
        if not self.summary["complete"]:
            return counted(shown, "solution")
        return "The solution" if shown == 1 else f"The {shown:,} solutions"

    def _solution_pages(self) -> list[Page]:
        puzzle, shown, heading = self.drawing.puzzle, self._shown, self._heading()
        firsts = np.array([cells[0] for cells in puzzle.choices] or [0])[self.answers.case[shown]]
        cells = list(dict.fromkeys(firsts.tolist()))
        if not 1 < len(cells) <= min(len(shown) / PAGEFUL, puzzle.spec.page.max_pages - 3):
            return [Page([self._solutions(shown, heading=heading)], apart=bool(puzzle.spec.design))]
        return [
            Page([self._solutions(shown[firsts == cell], heading=f"{puzzle.board.names[cell]}: {heading.lower()}")])
            for cell in cells
        ]

    def _counts(self) -> Table:
        """Return the counts of `one_of_each`; for two lists, as a table with one of them along the top."""
        puzzle = self.drawing.puzzle
        counts = {cells: case.tally.solutions for cells, case in zip(puzzle.choices, self.cases, strict=False)}
        lists = [list(dict.fromkeys(cells)) for cells in zip(*puzzle.choices, strict=True)]
        caption, names = "The number of solutions for each combination of bare cells", puzzle.board.names
        if len(lists) != 2 or min(map(len, lists)) > 12 or max(counts.values(), default=0) >= 10**5:
            rows = {
                "Bare cells": list(map(puzzle.choice_name, counts)),
                "Solutions": np.array(list(counts.values()), object),
            }
            return Table(DataFrame(rows), caption)
        order = 1 if len(lists[0]) <= len(lists[1]) else -1
        top, side = lists[::order]
        columns = {names[one]: [counts.get((one, other)[::order], "") for other in side] for one in top}
        return Table(DataFrame({"": [names[other] for other in side], **columns}, dtype=object), caption)

    def _variants(self) -> Grid:
        variants = self.layers["variants"]
        variants = variants.assign(frame=np.arange(1, len(variants) + 1))
        frames: dict[str, list[int]] = {}
        captions = {}
        for frame, piece, mirrored, degrees in variants[["frame", "piece", "mirrored", "degrees"]].to_numpy().tolist():
            frames.setdefault(piece, []).append(frame)
            captions[frame] = f"{'↔ ' if mirrored else ''}{degrees}°"
        return Grid(
            rows=[Row(own, piece) for piece, own in frames.items()],
            overlays=[Overlay(variants, replace(self.drawing.style, label=None, width=0.25))],
            captions=captions,
            heading=f"The {len(variants):,} variants: each piece turned clockwise, and after flipping (↔)",
            frame_mm=10,
            noun="variants",
            aside=True,
        )

    def book(self) -> list[Page]:
        puzzle = self.drawing.puzzle
        facts = (
            f"The board has {counted(len(puzzle.board), 'cell')}, and the pieces can be laid on it in "
            f"{counted(self.summary['placements'], 'place')}."
        )
        task = Text(texts.question(puzzle))
        pages = [Page([self._lead, task, self._setting_out, *([] if puzzle.spec.design else [Text(facts, "note")])])]
        if puzzle.choices:
            pages.append(Page([self._counts()]))
        if len(self.answers):
            pages += self._solution_pages()
        if 2 * len(puzzle.pieces) < len(puzzle.placements.variants) <= PRINTED_VARIANTS and not puzzle.spec.design:
            pages.append(Page([self._variants()]))
        return pages

    def preview(self) -> Map | Grid:
        if not len(self.answers) or self.drawing.puzzle.spec.design:
            return self._setting_out
        return self._solutions(self._shown[:: max(1, len(self._shown) // KEY_FRAMES)][:KEY_FRAMES])

    def question(self) -> Question:
        puzzle = self.drawing.puzzle
        key: list[Block] = [self._lead]
        if len(self.answers):
            spread = self._shown[:: max(1, len(self._shown) // KEY_FRAMES)][:KEY_FRAMES]
            key.append(self._solutions(self._shown if puzzle.choices else spread))
        return Question(text=texts.question(puzzle), blocks=[self._table(0.72, numbers=False)], key=key)

    def cutting(self) -> Cutting:
        """Return the board, and as many copies of each piece as any drawn solution needs."""
        puzzle, drawing = self.drawing.puzzle, self.drawing
        board, kinds = puzzle.board, len(puzzle.pieces)
        row, placement = self.answers.laid(len(puzzle.placements))
        used = np.bincount(
            row * kinds + puzzle.placements.piece[placement], minlength=max(1, len(self.answers)) * kinds
        )
        copies = np.maximum(used.reshape(-1, kinds).max(axis=0), puzzle.setting.least)
        if not len(self.answers):
            fitting = np.floor(board.outline.area / shapely.area(drawing.outlines) + 0.01).astype(int)
            copies = np.maximum(np.minimum(fitting, puzzle.setting.most), puzzle.setting.least)
        limits.require_at_most(int(copies.sum()), limits.PIECES, "pieces to cut", 'Lower "copies".', key="template")
        parts = [Part(board.outline, drawing.board(numbers=False)[:-1])]
        for number, outline in enumerate(drawing.outlines):
            parts += [Part(outline, drawing.faces([number], drawing.outlines[[number]]))] * int(copies[number])
        return Cutting(parts, board.shortest_edge)
