"""What is printed: the board and its pasting, the solutions, the puzzle space, and the worksheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from puzzlemap.geometry import sheet
from puzzlemap.puzzles.common.scramble import Route
from puzzlemap.puzzles.common.steps import Steps, scramble_question
from puzzlemap.puzzles.common.wording import counted, rounded
from puzzlemap.puzzles.quadratis.drawing import CONES, PASTING, Drawing
from puzzlemap.puzzles.quadratis.space import PRINTED_EDGES, Space
from puzzlemap.result import HAIRLINE, Block, Grid, Map, Overlay, Page, Question, Row, Style, Table, Text

Summary = Mapping[str, Any]

_RULES = (
    "A move pushes one square right (R), left (L), up (U) or down (D), and its whole line with it: R0 pushes square "
    "0 to the right. A square that leaves by a tab comes back in by the tab with the same mark."
)
_TABLE_CHARACTERS = 70


def space_sentence(summary: Summary) -> str:
    """State the size of the puzzle space, as the start of a headline."""
    states = rounded(summary["states"], "state")
    if summary["depths"] is None or summary["states"] == 1:
        return f"Moves reach {'at least ' * summary.get('stopped', False)}{states}."
    return f"Moves reach {states}, none more than {counted(len(summary['depths']) - 1, 'move')} from home."


def _surface_sentence(summary: Summary) -> str:
    squares, genus, parts = counted(summary["squares"], "square"), summary["genus"], summary["surfaces"]
    if parts > 1:
        sentence = f"Pasted, the {squares} make {parts} separate surfaces, of genus {genus} in all."
    else:
        sentence = f"Pasting turns the {squares} into a surface of genus {genus}{', a torus' * (genus == 1)}."
    cones = [f"{counted(count, 'cone point')} of {angle}°" for angle, count in summary["cone_points"].items()]
    return sentence + f" The dots meet in {' and '.join(cones)}." * bool(cones)


def _colorings_sentence(summary: Summary) -> str:
    if summary["states"] == summary["colorings"]:
        return "Every coloring of the board can be brought home."
    colorings = f"The colors can be laid out in {rounded(summary['colorings'], 'way')}"
    if summary["components"] is None:
        return f"{colorings}{', not all of which can be brought home' * (not summary.get('stopped'))}."
    sizes = summary["component_sizes"]
    listed = ", ".join(f"{count:,} of size {int(size):,}" for size, count in sizes.items())
    detail = f": {listed}" if len(sizes) > 1 else ", all of one size"
    return f"{colorings}, which fall into {summary['components']:,} components that no move joins{detail}."


def _beside(drawing: Drawing, right: Sequence[Overlay]) -> list[Overlay]:
    """Return home with another picture of the board: to its right, or below if the board is wide."""
    west, south, east, north = drawing.home.board.bounds
    width, height = east - west, north - south
    gap = 0.15 * max(width, height) + 0.5 * drawing.home.side
    offset = (0, -height - gap) if width > 3 * height else (width + gap, 0)
    moved = [Overlay(part.features.set_geometry(part.features.translate(*offset)), part.style) for part in right]
    return [*drawing.stage.picture(drawing.home.position), *moved]


def solution_pages(drawing: Drawing, steps: Steps, space: Space, summary: Summary, headline: str) -> list[Page]:
    overlays = _beside(drawing, [*drawing.numbered(), Overlay(drawing.cones, CONES)])
    board = Map(overlays, "Home, and the numbers of the squares with their pasting.", 0.22)
    first = [Text(headline, "lead"), board, Text(f"{_surface_sentence(summary)} {_RULES}"), *steps.blocks]
    second = space_blocks(space, summary)
    return [Page(first), Page(second)] if steps.blocks and len(space) > 1 else [Page([*first, *second])]


def space_map(space: Space) -> Map:
    edges = " Lines are moves." if len(space.graph.edges) <= PRINTED_EDGES else ""
    route = " The solution is in bold." * ("route" in space.layers)
    shown = "Every state" if space.graph.whole else f"The {counted(len(space), 'state')} nearest home"
    return Map(space.printed(), f"{shown}, colored by distance from home.{edges}{route}", 0.66)


def space_blocks(space: Space, summary: Summary) -> list[Block]:
    facts = [_colorings_sentence(summary)]
    if summary["edges"] is not None:
        facts.append(f"The space has {rounded(summary['states'], 'state')} and {counted(summary['edges'], 'edge')}.")
    if summary["diameter"]:
        facts.append(f"No two states are more than {counted(summary['diameter'], 'move')} apart.")
    blocks: list[Block] = [Text("The puzzle space", "heading"), *_depth_tables(summary["depths"] or [])]
    return [*blocks, Text(" ".join(facts)), *([space_map(space)] if len(space) > 1 else [])]


def _depth_tables(depths: Sequence[int]) -> list[Block]:
    """Write the depths across the page, if a few lines hold them."""
    needed = -(-sum(len(f"{count:,}") + 3 for count in depths) // _TABLE_CHARACTERS)
    if needed > 3:
        return [Text(f"States at each distance from home, from 0: {', '.join(map(str, depths))}.", "note")]
    across = -(-len(depths) // needed) if depths else 1
    lines = [dict(enumerate(depths[first : first + across], first)) for first in range(0, len(depths), across)]
    return [
        Table(pd.DataFrame([{"Moves from home": "States", **{str(at): count for at, count in line.items()}}]))
        for line in lines
    ]


def question(drawing: Drawing, routes: Sequence[Route], steps: Steps, space: Space, summary: Summary) -> Question:
    """Ask for the way home; or, with no scramble, for the number of states."""
    across = 5 if drawing.home.places.max() < 6 else 3
    blanks = Grid(
        rows=[Row(range(1, across + 1)), Row(range(across + 1, 2 * across + 1))][: 1 if len(routes) > 1 else 2],
        backdrop=[
            Overlay(drawing.home.cells, Style(stroke=HAIRLINE, width=0.2)),
            Overlay(sheet.layer([drawing.home.board.outline]), replace(PASTING, fill=None, label=None)),
        ],
        frame_mm=140 / across,
        aside=True,
        noun="boards",
    )
    if routes:
        text = f"Turn the picture before the arrow into the one after it, in as few moves as you can. {_RULES}"
        if not all(route.solvable for route in routes):
            text = f"Can moves turn the picture before the arrow into the one after it? Say how, or why not. {_RULES}"
        return scramble_question(
            drawing.stage, routes, steps, text=text, blocks=[Map(drawing.numbered(), height=0.18), blanks]
        )
    return Question(
        text=f"How many different pictures can moves make of this one? Count the picture itself too. {_RULES}",
        blocks=[Map(_beside(drawing, drawing.numbered()), height=0.25), blanks],
        key=[Text(space_sentence(summary), "lead"), *space_blocks(space, summary)],
        answer_line=True,
    )
