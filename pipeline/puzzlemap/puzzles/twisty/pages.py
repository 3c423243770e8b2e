"""The printed pages: the puzzle and its counts, its twists, and the way home."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from puzzlemap.geometry import sheet
from puzzlemap.puzzles.common.steps import ARROWS, OUTLINE
from puzzlemap.puzzles.twisty import flat, limits
from puzzlemap.puzzles.twisty.drawing import Drawing
from puzzlemap.puzzles.twisty.laminate import Twist
from puzzlemap.result import FAINT, HAIRLINE, Block, Grid, Map, Overlay, Row, Style, Table, Text

_COUNTS = {"grip_group": "Symmetries", "axes": "Axes", "layers": "Layers", "pieces": "Pieces"}
_COUNTS |= {"stickers": "Stickers", "colors": "Colors", "twists": "Twists"}
_DIAGRAM_MM = 27  # in a smaller diagram, the arrows hide the stickers


def puzzle_map(drawing: Drawing, *, captioned: bool = True) -> Map:
    """Draw the puzzle at home; a solid also stands folded beside its net."""
    stage = drawing.stage
    overlays = stage.picture(stage.home)
    if drawing.puzzle.dimensions in (1, 2):
        overlays.insert(0, Overlay(sheet.layer(flat.slices(drawing.puzzle.shapes)), Style(fill=FAINT, width=0.15)))
    if drawing.net:
        seen, polygons = drawing.net.folded()
        scale = min(1.6, 0.8 * flat.size(stage.polygons)[1] / flat.size(polygons)[1])
        polygons = shapely.transform(polygons, lambda points: points * scale)
        width = flat.size(polygons)[0]
        polygons = flat.placed(polygons, stage.outline.bounds[0] - 0.7 * width, 0)
        colors = stage.home[seen]
        faces = [flat.hull(shapely.get_coordinates(polygons[colors == color])) for color in np.unique(colors)]
        stickers = sheet.layer(polygons, color=np.array(drawing.puzzle.colors, object)[colors])
        overlays += [Overlay(stickers, stage.style), Overlay(sheet.layer(faces), OUTLINE)]
    return Map(
        overlays, drawing.caption * captioned, height=0.3 if drawing.net else 0.2 if len(stage.home) < 30 else 0.42
    )


def count_blocks(summary: Mapping[str, Any]) -> list[Block]:
    blocks: list[Block] = [Table(pd.DataFrame([{label: summary[key] for key, label in _COUNTS.items()}]))]
    if (summary["states"] or 0) >= 10**27:
        blocks.append(Text("The exact number of states is " + f"{summary['states']:,}.".replace(",", " "), "note"))
    return blocks


def depth_blocks(depths: Sequence[int] | None) -> list[Block]:
    if not depths or len(depths) < 2:
        return []
    table = pd.DataFrame(
        {"Moves from home": [*map(str, range(len(depths))), "Total"], "States": [*depths, sum(depths)]}
    )
    return [Text("How far each state is from home", "heading"), Table(table)]


def diagram_count(drawing: Drawing, twists: Sequence[Twist], draw: int) -> int:
    """Return how many of the twists get a diagram."""
    sizes = {layers: drawing.puzzle.in_layers(layers).sum() for layers in {twist.layers for twist in twists}}
    features = np.cumsum([sizes[twist.layers] for twist in twists[:draw]])
    return int(np.searchsorted(features, limits.DIAGRAM_FEATURES, side="right"))


def twist_grid(drawing: Drawing, twists: Sequence[Twist], *, shrink: float = 1) -> Grid:
    """Draw home after each twist, with only the stickers that it carries in color."""
    puzzle, stage = drawing.puzzle, drawing.stage
    names = dict(enumerate(map(drawing.notation.name, twists), 1))
    carried = [np.flatnonzero(puzzle.in_layers(twist.layers)) for twist in twists]
    colors = [puzzle.apply(puzzle.home, [twist])[slots] for twist, slots in zip(twists, carried, strict=True)]
    stickers = sheet.layer(
        stage.polygons[np.concatenate(carried)],
        frame=np.repeat(list(names), list(map(len, carried))),
        color=np.array(puzzle.colors, object)[np.concatenate(colors)],
    )
    arrows = [(frame, arrow) for frame, name in names.items() for arrow in drawing.arrows(name, few=False)]
    border = stage.outline.envelope.buffer(0.03 * flat.size(stage.polygons).max(), join_style="mitre")
    return Grid(
        rows=[Row(list(names))],
        overlays=[
            Overlay(stickers, replace(stage.style, label=None) if arrows else stage.style),
            Overlay(sheet.layer([arrow for _, arrow in arrows], frame=[frame for frame, _ in arrows]), ARROWS),
        ],
        backdrop=[
            *([] if drawing.net else [Overlay(sheet.layer([border]), Style(stroke=HAIRLINE))]),
            Overlay(sheet.layer(stage.polygons), Style(fill=FAINT, stroke=HAIRLINE, width=0.1)),
            Overlay(sheet.layer([stage.outline]), replace(OUTLINE, width=0.2)),
        ],
        captions=names,
        frame_mm=max(shrink * stage.frame_mm, _DIAGRAM_MM),
        noun="twists",
        aside=True,
    )


def twist_blocks(drawing: Drawing, twists: Sequence[Twist], drawn: int) -> list[Block]:
    if not drawn:
        return []
    notation = drawing.notation
    words = ["Each diagram shows home after one twist, with the stickers that it carries in color."]
    if any(map(notation.spin, twists[:drawn])):
        words.append("A letter turns that face clockwise, as seen from outside, and a prime (') the other way.")
    if example := next((twist for twist in twists[:drawn] if notation.images(twist)), None):
        taken = ", ".join(f"{source} to {image}" for source, image in notation.images(example).items())
        words.append(f"After an underscore stands where the faces go: {notation.name(example)} takes {taken}.")
    if drawn < len(twists):
        words.append(f'The first {drawn:,} are drawn; the table "twists" has all {len(twists):,}.')
    return [
        Text("The twists", "heading"),
        Text(" ".join(words)),
        twist_grid(drawing, twists[:drawn], shrink=0.75 if drawing.net else 0.62),
    ]
