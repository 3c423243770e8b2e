"""How a census is shown: its layers and their styles, the printed pages, the worksheet and the template."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from pandas import DataFrame

from puzzlemap.geometry import sheet
from puzzlemap.geometry.arrays import Ints
from puzzlemap.puzzles.common.answers import backdrop, frames_layer, members_table, named_board, on_board
from puzzlemap.puzzles.figures.drawn import Drawn
from puzzlemap.puzzles.figures.shapes import POLYGON_NAMES
from puzzlemap.puzzles.figures.spec import FiguresPuzzle
from puzzlemap.puzzles.figures.wording import class_noun, listing, plural, subject
from puzzlemap.result import (
    INK,
    Block,
    Cutting,
    Grid,
    Map,
    Overlay,
    Page,
    Part,
    Question,
    Result,
    Row,
    Style,
    Table,
    Text,
)

MOST_LETTERS = 104
"""With more vertices than this their letters are too many to read, and the pages leave them out."""
MOST_IN_KEY = 600
MOST_BLANKS = 24
LONGEST_CAPTION = 14

DRAWING = Style(stroke=INK, width=0.45)
BLANK = Style(stroke="#6b7078", width=0.2)
LETTERS = Style(fill=INK, stroke=None, size=1.2, label="letter", label_pt=11)


@dataclass(frozen=True, eq=False)
class _Pages:
    puzzle: FiguresPuzzle
    summary: Mapping[str, Any]
    drawn: Drawn

    @cached_property
    def _corner_vertices(self) -> Ints:
        return self.drawn.corner_vertices()

    @cached_property
    def corners(self) -> list[str]:
        return self.drawn.corner_names(self._corner_vertices)

    @cached_property
    def figures(self) -> GeoDataFrame:
        return self.drawn.layer(self.corners)

    @cached_property
    def vertices(self) -> GeoDataFrame:
        board = self.puzzle.board
        return sheet.layer(shapely.points(board.vertices), letter=np.array(board.letters))

    @property
    def lettered(self) -> bool:
        return len(self.puzzle.board.vertices) <= MOST_LETTERS

    @property
    def one_number_of_sides(self) -> bool:
        return len(self.summary["by_sides"]) == 1

    @cached_property
    def style(self) -> Style:
        """Color by sides; or, where all figures have as many, by size."""
        column, legend = ("n_cells", "Cells: {}") if self.one_number_of_sides else ("sides", "{} sides")
        categories = [str(value) for value in np.unique(self.figures[column])]
        many = len(categories) > 10
        legend_or_none = legend if len(categories) <= 24 else None
        return Style(
            fill="#4477aa", width=0.35, color_by=column, categories=categories, ramp=many, legend=legend_or_none
        )

    def headline(self) -> str:
        summary = self.summary
        total, orbits = summary["figures"], summary["orbits"]
        found = f"{total:,} {subject(self.puzzle.wanted, total)}" if total else f"no {subject(self.puzzle.wanted)}"
        if not summary["complete"]:
            return f"The search was stopped early, with {found} found."
        if len(summary["by_shape"]) > 1:
            found += f" ({listing([f'{n:,} {class_noun(name, n)}' for name, n in summary['by_shape'].items()], 'and')})"
        if orbits and summary["symmetries"] > 1:
            found += f", in {plural(orbits, 'orbit')} under its {summary['symmetries']} symmetries"
        return f"The board holds {found}."

    def _tables(self) -> list[Block]:
        summary = self.summary
        tables: list[Block] = []
        if len(summary["by_sides"]) > 1:
            rows = DataFrame({"Sides": [*summary["by_sides"], "All"]})
            rows["Figures"] = np.array([*summary["by_sides"].values(), summary["figures"]], object)
            if summary["orbits"] and summary["symmetries"] > 1:
                rows["Orbits"] = [*summary["orbits_by_sides"].values(), summary["orbits"]]
            tables.append(Table(rows))
        elif summary["by_n_cells"]:
            counts = np.array([*summary["by_n_cells"].values(), summary["figures"]], object)
            tables.append(Table(DataFrame({"Cells": [*summary["by_n_cells"], "All"], "Figures": counts})))
        return tables

    def _letters(self) -> list[Overlay]:
        return [Overlay(self.vertices, LETTERS)] if self.lettered else []

    def _shown(self) -> list[Block]:
        total, drawn = self.summary["figures"], len(self.drawn)
        if drawn == total:
            return []
        if not drawn:
            return [Text('The figures are counted, but none is drawn, since "draw" is 0.', "note")]
        return [Text(f"{drawn:,} of the {total:,} figures are drawn: those with the fewest sides.", "note")]

    def first_page(self) -> Page:
        board = Map([*named_board(self.puzzle.board), *self._letters()], height=0.42)
        blocks = [Text(self.headline(), "lead"), board, *self._shown()]
        if len(self.drawn) and self.summary["symmetries"] > 1:
            note = (
                "Figures that a symmetry of the board takes to one another form an orbit. Each orbit has its own row."
            )
            blocks.append(Text(note, "note"))
        return Page([*blocks, *self._tables()])

    def _grid(self, rows: list[Row], heading: str = "", *, captions: bool = True) -> Grid:
        board = self.puzzle.board
        cells_across = np.ptp(board.vertices, axis=0).max() / np.sqrt(board.outline.area / len(board))
        frames = [frame for row in rows for frame in row.frames] if captions and self.lettered else []
        short = all(len(self.corners[frame - 1]) <= LONGEST_CAPTION for frame in frames)
        return Grid(
            rows=rows,
            overlays=[Overlay(self.figures, self.style)],
            backdrop=backdrop(board),
            captions={frame: self.corners[frame - 1] for frame in frames} if short else {},
            heading=heading,
            frame_mm=float(np.clip(2.2 * cells_across, 12, 80)),
            noun="figures",
        )

    def _rows(self, frames: Ints) -> list[Row]:
        """An orbit to a row, unless orbits are too short to fill one."""
        if self.summary["symmetries"] < 4:
            return [Row(frames.tolist())]
        orbit = self.drawn.orbit[frames - 1]
        runs = np.split(frames, np.flatnonzero(np.diff(orbit)) + 1)
        return [Row(run.tolist(), str(self.drawn.orbit[run[0] - 1])) for run in runs]

    def grids(self) -> list[Grid]:
        grids, summary = [], self.summary
        for sides in np.unique(self.drawn.shapes.sides).tolist():
            frames = np.flatnonzero(self.drawn.shapes.sides == sides) + 1
            count, holed = summary["by_sides"][str(sides)], self.drawn.shapes.holes[frames - 1].any()
            plain = sides in POLYGON_NAMES and not holed and not self.puzzle.wanted.find
            heading = plural(count, POLYGON_NAMES[sides]) if plain else f"{plural(count, 'figure')} with {sides} sides"
            if summary["orbits"] and summary["symmetries"] > 1:
                heading += f" in {plural(summary['orbits_by_sides'][str(sides)], 'orbit')}"
            if len(frames) < count:
                heading += f" ({len(frames):,} drawn)"
            grids.append(self._grid(self._rows(frames), heading))
        return grids

    def preview(self) -> Grid | None:
        """One figure from each orbit; all of them, if they are few."""
        if not len(self.drawn):
            return None
        frames = np.arange(len(self.drawn))
        if len(frames) > 60:
            frames = np.unique(self.drawn.orbit, return_index=True)[1]
        most = 60 if len(self.puzzle.board) <= 50 else 24
        spread = np.unique(np.linspace(0, len(frames) - 1, min(len(frames), most)).round().astype(int))
        return self._grid([Row((frames[spread] + 1).tolist())], captions=False)

    def question(self) -> Question:
        board, sizes = self.puzzle.board, self.drawn.n_cells
        drawing = Map([Overlay(board.cells, DRAWING), *self._letters()], height=0.4)
        # Always as many blank boards, so that their number gives nothing away.
        blanks = replace(self._grid([Row(range(1, MOST_BLANKS + 1))], captions=False), overlays=())
        blanks = replace(blanks, backdrop=[Overlay(board.cells, BLANK)], frame_mm=max(blanks.frame_mm, 24))
        key: list[Block] = [Text(self.headline(), "lead"), replace(drawing, height=0.25), *self._shown()]
        rows = []
        for size, run in groupby(np.argsort(sizes[:MOST_IN_KEY], kind="stable").tolist(), key=sizes.__getitem__):
            numbers = sorted(run, key=lambda number: (len(self.corners[number]), self.corners[number]))
            rows.append(Row([number + 1 for number in numbers], plural(size, "cell")))
            if self.lettered:
                names = ", ".join(self.corners[number] for number in numbers)
                key.append(Text(f"{plural(size, 'cell')} ({len(numbers):,}): {names}"))
        if len(sizes) > MOST_IN_KEY:
            key.append(Text(f'This key has the first {MOST_IN_KEY}. The layer "figures" has the rest.', "note"))
        return Question(
            text=f"How many {subject(self.puzzle.wanted)} can you find along the lines of this drawing?",
            blocks=[drawing, *([blanks] if blanks.frame_mm <= 30 else [])],
            key=[*key, *([self._grid(rows)] if rows else [])],
            answer_line=True,
        )

    def cutting(self) -> Cutting:
        """The board with its lines engraved, and a loose copy of each cell to lay figures with."""
        board = self.puzzle.board
        lines = replace(BLANK, label="cell")
        trays = [
            Part(part, [Overlay(board.cells[shapely.intersects(part, board.cells.representative_point())], lines)])
            for part in shapely.get_parts(board.outline)
        ]
        names = Style(stroke=None, label="cell")
        cells = [Part(cell, [Overlay(board.cells.iloc[[number]], names)]) for number, cell in enumerate(board.polygons)]
        return Cutting([*trays, *cells], board.shortest_edge)


def present(puzzle: FiguresPuzzle, summary: dict[str, Any], drawn: Drawn) -> Result:
    board, spec, pages = puzzle.board, puzzle.spec, _Pages(puzzle, summary, drawn)
    figures, what = pages.figures, subject(puzzle.wanted)
    captions = [
        f"{name.capitalize()}{f' {corners}' if len(corners) <= 40 else ''}, orbit {orbit}"
        for name, corners, orbit in zip(drawn.shapes.names, pages.corners, drawn.orbit.tolist(), strict=True)
    ]
    result = Result(
        summary=summary,
        layers={"figures": figures, "vertices": pages.vertices},
        styles={"figures": pages.style, "vertices": replace(LETTERS, visible=pages.lettered, label_pt=9)},
        tables={"members": members_table(board, np.repeat(figures["frame"], drawn.n_cells), drawn.cells)},
        title=f"{what[0].upper()}{what[1:]} in a drawing",
        headline=pages.headline(),
        pages=[pages.first_page(), *([Page(pages.grids())] if len(drawn) else [])],
        preview=pages.preview(),
        question=pages.question() if spec.worksheet else None,
        cutting=pages.cutting() if spec.template else None,
    )
    frames = frames_layer(board, figures["dx"].to_numpy(), figures["dy"].to_numpy(), captions)
    return on_board(result, board, frames, spec)
