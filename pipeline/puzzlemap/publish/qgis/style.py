"""A Style as QGIS's renderer and labelling."""

from dataclasses import dataclass

import numpy as np
import shapely
from geopandas import GeoDataFrame

from puzzlemap.options import PageOptions
from puzzlemap.palette import ink_on, swatches
from puzzlemap.publish.templating import render
from puzzlemap.result import INK, Style

BRUSHES = {
    "/": "b_diagonal",
    "\\": "f_diagonal",
    "|": "vertical",
    "-": "horizontal",
    "+": "cross",
    "x": "diagonal_x",
    ".": "dense6",
}
SYMBOLS = {"Point": "marker", "LineString": "line", "Polygon": "fill"}
# True on the map canvas, and for the features of the frame that an atlas is printing.
IN_THIS_FRAME = "@atlas_feature IS NULL OR \"frame\" = attribute(@atlas_feature, 'frame')"
# An animated layer piles its steps in one place, so with the Temporal Controller off it shows only the first.
PLAYING_OR_FIRST = '@map_start_time IS NOT NULL OR "frame" = 1'


@dataclass(frozen=True)
class Symbol:
    """How one category is drawn."""

    value: str
    legend: str
    color: str | None
    brush: str | None = None


@dataclass(frozen=True)
class Look:
    """A style resolved for one layer, as the templates read it."""

    style: Style
    shape: str
    symbols: list[Symbol]
    label_color: str
    """An expression: light on a dark fill."""
    shown_if: str | None


def geometry_type(layer: GeoDataFrame) -> str:
    """Return the one type to declare. An empty layer needs one too, or QGIS gives it no CRS."""
    geometries = layer.geometry.to_numpy()
    one_of_each = geometries[np.unique(shapely.get_type_id(geometries), return_index=True)[1]]
    types = [geometry.geom_type for geometry in one_of_each if geometry is not None]
    return max(types, key=len) if types else str(layer.attrs.get("geometry_type", "MultiPolygon"))


def look(layer: GeoDataFrame, style: Style, page: PageOptions, *, in_atlas: bool = False) -> Look:
    shape = SYMBOLS[geometry_type(layer).removeprefix("Multi")]
    if style.color_by and style.categories:
        symbols = [
            Symbol(value, (style.legend or "{}").replace("{}", value), swatch.color, BRUSHES.get(swatch.hatch or ""))
            for value, swatch in swatches(style, page).items()
        ]
    else:
        symbols = [Symbol("", "", style.stroke if shape == "line" else style.fill)]
    label_color = _quoted(INK)
    if shape == "fill":
        inks = {symbol.value: ink_on(symbol.color) if symbol.color else INK for symbol in symbols}
        if len(set(inks.values())) > 1:
            pairs = ", ".join(_quoted(text) for pair in inks.items() for text in pair)
            label_color = f'map_get(map({pairs}), to_string("{style.color_by}"))'
        else:
            label_color = _quoted(inks[symbols[0].value])
    shown_if = PLAYING_OR_FIRST if style.time else IN_THIS_FRAME if in_atlas and "frame" in layer else None
    return Look(style, shape, symbols, label_color, shown_if)


def qml(layer: GeoDataFrame, style: Style, page: PageOptions) -> str:
    """Return the style as a .qml document."""
    return render("style.qml.j2", look=look(layer, style, page))


def _quoted(text: str) -> str:
    """Return text as a literal of QGIS's expression language."""
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
