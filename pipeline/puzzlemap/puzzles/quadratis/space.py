"""The puzzle space on the sheet: a point for each state and a line for each move, to the left of the board."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING
from xml.sax.saxutils import quoteattr

import numpy as np
import shapely
from geopandas import GeoDataFrame
from scipy.spatial.distance import pdist

from puzzlemap import limits
from puzzlemap.geometry import sheet
from puzzlemap.geometry.arrays import Floats
from puzzlemap.options import PageOptions
from puzzlemap.palette import swatches
from puzzlemap.puzzles.common.scramble import Route
from puzzlemap.puzzles.quadratis.drawing import Drawing
from puzzlemap.puzzles.quadratis.layout import force_layout
from puzzlemap.result import HAIRLINE, INK, Overlay, Style

if TYPE_CHECKING:
    from puzzlemap.moves.engine import Graph

PICTURED_STATES = 100
"""The most states that are each drawn as a small board."""
PICTURED_SQUARES = 2_000
"""The most room for squares in all those boards together, so that each can be made out."""
PRINTED_EDGES = 60_000
"""More would only print a gray disc."""

ROUTE = Style(stroke=INK, width=0.55, arrow=True)
_LEGEND_ENTRIES = 20


@dataclass(frozen=True)
class Space:
    drawing: Drawing
    graph: Graph
    move_names: Sequence[str]
    routes: Sequence[Route]
    beside: tuple[float, float, float, float]
    """The bounds of the board and its strip."""

    def __post_init__(self) -> None:
        limits.require_at_most(len(self.graph.edges), limits.FEATURES, "moves to draw", 'Lower "draw".', key="draw")

    def __len__(self) -> int:
        return len(self.graph.distances)

    @cached_property
    def radius(self) -> float:
        board = self.drawing.home.board.bounds
        return max(
            0.55 * (self.beside[3] - self.beside[1]),
            1.3 * (board[2] - board[0]),
            0.4 * (self.beside[2] - self.beside[0]),
        )

    @cached_property
    def points(self) -> Floats:
        west, south, _, north = self.beside
        centre = (west - 1.25 * self.radius, (south + north) / 2)
        return force_layout(self.graph.distances, self.graph.edges) * self.radius + centre

    def view(self) -> shapely.Geometry:
        """Return the box round the space and what it stands beside."""
        spread = shapely.multipoints(self.points).envelope.buffer(self.radius * (0.25 if self._shrink else 0.05))
        return shapely.box(*shapely.total_bounds([spread, shapely.box(*self.beside)]))

    @cached_property
    def pictures(self) -> list[str]:
        """Each state's colors in reading order, with "/" between rows, and spaces if any color is a word."""
        home = self.drawing.home
        between = " " * any(len(color) > 1 for color in home.colors)
        after = np.array([f"{between}/{between}" if down else between for down in np.diff(home.places[:, 0])] + [""])
        colors = np.array(home.colors, object)
        return ["".join(colors[position] + after) for position in self.graph.positions]

    @cached_property
    def distance_style(self) -> Style:
        distances = [str(distance) for distance in range(self.graph.distances.max(initial=0) + 1)]
        return Style(
            color_by="distance",
            categories=distances,
            ramp=True,
            legend="{} from home" if len(distances) <= _LEGEND_ENTRIES else None,
            stroke=INK if len(self) <= 2000 else None,
            width=0.08,
            size=float(np.clip(85 / np.sqrt(max(len(self), 1)), 0.2, 4)),
        )

    @cached_property
    def layers(self) -> dict[str, Overlay]:
        """Bottom to top."""
        graph = self.graph
        moves = sheet.layer(
            shapely.linestrings(self.points[graph.edges]),
            source=graph.edges[:, 0],
            target=graph.edges[:, 1],
            move=np.array(self.move_names, object)[graph.moves],
        )
        states = sheet.layer(
            shapely.points(self.points),
            state=np.arange(len(self)),
            distance=graph.distances,
            picture=np.array(self.pictures, object),
        )
        moves.attrs["geometry_type"], states.attrs["geometry_type"] = "LineString", "Point"
        crowded = len(moves) > 2000
        width = float(np.clip(5 / np.sqrt(max(len(moves), 1)), 0.04, 0.4))
        layers = {
            "moves": Overlay(moves, Style(stroke="#d3d7dd" if crowded else HAIRLINE, width=width)),
            "states": Overlay(states, self.distance_style),
        }
        if len(route := self._route()):
            layers["route"] = Overlay(route, ROUTE)
        if self._shrink:
            layers["pictures"] = Overlay(self._small_boards(), self.drawing.style)
        return layers

    @cached_property
    def _shrink(self) -> float:
        """The scale at which a board fits at every vertex; 0 if the states are too many to picture."""
        home = self.drawing.home
        if not 0 < len(self) <= min(PICTURED_STATES, PICTURED_SQUARES / (home.places.max() + 1) ** 2):
            return 0
        size = np.subtract(home.board.bounds[2:], home.board.bounds[:2])
        card = size + 0.24 * size.max()
        return float(
            min(0.97 * pdist(self.points / card, "chebyshev").min(initial=np.inf), 0.36 * self.radius / size.max())
        )

    def _at_vertices(self, shapes: Sequence[shapely.Geometry]) -> list[shapely.Geometry]:
        middle = np.reshape(self.drawing.home.board.bounds, (2, 2)).mean(axis=0)
        small = shapely.transform(np.array(shapes), lambda points: (points - middle) * self._shrink)
        return list(sheet.moved(np.tile(small, len(self)), *self.points.repeat(len(small), axis=0).T))

    def _small_boards(self) -> GeoDataFrame:
        slots = self.drawing.stage.slots(list(self.graph.positions), state=np.arange(len(self)))
        return slots.set_geometry(self._at_vertices(list(self.drawing.home.polygons)), crs=sheet.CRS)

    @cached_property
    def _card(self) -> shapely.Geometry:
        box = self.drawing.home.board.outline.envelope
        return box.buffer(0.12 * np.subtract(box.bounds[2:], box.bounds[:2]).max(), quad_segs=4)

    def _route(self) -> GeoDataFrame:
        """An arrow for each move of the last solution that joins two drawn states."""
        state = (
            {tuple(position): number for number, position in enumerate(self.graph.positions.tolist())}
            if self.routes
            else {}
        )
        walk = [state.get(tuple(position.tolist())) for route in self.routes[-1:] for position in route.positions]
        steps = [step for step in range(1, len(walk)) if walk[step - 1] is not None and walk[step] is not None]
        ends = self.points[np.array([walk[step - 1 : step + 1] for step in steps], int).reshape(-1, 2)]
        if self._shrink:  # stop at the edges of the small boards
            along = ends[:, 1] - ends[:, 0]
            half = self._shrink * np.subtract(self._card.bounds[2:], self._card.bounds[:2]) / 2
            inside = along / (abs(along) / half).max(axis=1, keepdims=True)
            ends += np.stack([inside, -inside], axis=1)
        moves = [(self.routes[-1].moves or [])[step - 1] for step in steps]
        return sheet.layer(shapely.linestrings(ends), step=steps, move=moves)

    def printed(self) -> list[Overlay]:
        """Return the space for paper, where a small board lies on a card in the color of its distance."""
        layers = dict(self.layers)
        if len(self.graph.edges) > PRINTED_EDGES:
            del layers["moves"]
        if self._shrink:
            cards = sheet.layer(self._at_vertices([self._card]), distance=self.graph.distances)
            mats = sheet.layer(
                self._at_vertices(
                    [self.drawing.home.board.outline.envelope.buffer(0.1 * self.drawing.home.side, join_style="mitre")]
                )
            )
            layers["states"] = Overlay(cards, replace(self.distance_style, width=0.15))
            layers["pictures"], layers["boards"] = Overlay(mats, Style(fill="#ffffff", stroke=None)), layers["pictures"]
        return list(layers.values())

    def gexf(self, page: PageOptions) -> str:
        """Return the graph for Gephi, with its layout and colors."""
        tints = [
            'r="{}" g="{}" b="{}"'.format(*bytes.fromhex(swatch.color[1:]))
            for swatch in swatches(self.distance_style, page).values()
        ]
        points = (self.points - self.points.mean(axis=0)) * 20 * np.sqrt(len(self)) / self.radius
        nodes = [
            f'<node id="{state}" label={quoteattr(picture)}>'
            f'<attvalues><attvalue for="distance" value="{distance}"/></attvalues>'
            f'<viz:color {tints[distance]}/><viz:position x="{x:.2f}" y="{y:.2f}" z="0"/></node>'
            for state, (picture, distance, (x, y)) in enumerate(
                zip(self.pictures, self.graph.distances.tolist(), points.tolist(), strict=True)
            )
        ]
        edges = [
            f'<edge id="{edge}" source="{source}" target="{target}" label="{self.move_names[move]}"/>'
            for edge, (source, target, move) in enumerate(
                np.column_stack([self.graph.edges, self.graph.moves]).tolist()
            )
        ]
        return "\n".join(
            [
                '<?xml version="1.0" encoding="UTF-8"?>',
                '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">',
                '<graph defaultedgetype="undirected" mode="static">',
                '<attributes class="node"><attribute id="distance" title="distance" type="integer"/></attributes>',
                *("<nodes>", *nodes, "</nodes>"),
                *("<edges>", *edges, "</edges>"),
                "</graph>",
                "</gexf>\n",
            ]
        )
