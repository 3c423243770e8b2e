"""A user's layer, read as a board."""

from collections import Counter
from pathlib import Path

import numpy as np
import shapely
from geopandas import GeoDataFrame

from puzzlemap.errors import InputError
from puzzlemap.geometry.board import Board
from puzzlemap.geometry.build import board_of_lines, board_of_polygons
from puzzlemap.read.columns import carried, column_names, column_texts, find_column
from puzzlemap.read.inputs import Inputs
from puzzlemap.read.layers import naming, read_layer, source_name


def _unpacked(features: GeoDataFrame) -> GeoDataFrame:
    """Give each member of a geometry collection, such as a block in a DXF file, a row of its own."""
    while (features.geom_type == "GeometryCollection").any():
        features = features.explode()
    return features[~features.is_empty]


def _named(features: GeoDataFrame, column: str | None, notices: list[str]) -> GeoDataFrame:
    """Return polygons with their names in `cell`, if they have any, and the user's other columns made safe."""
    found = find_column(features, column or "cell", required=column is not None)
    if found is not None and column is None and not any(column_texts(features, found)):
        features, found = features.drop(columns=found), None
    # The naming column also stays under its own name, unless that is ours.
    cells, renamed = carried(features.drop(columns=found) if str(found).casefold() == "cell" else features)
    if renamed:
        changes = ", ".join(f'"{old}" is "{new}"' for old, new in renamed.items())
        notices.append(f"in the layer board, to suit every format, the column {changes}.")
    if found is None:
        return cells
    names = column_names(features, found)
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        first, second = features.index[np.array(names) == name][:2]
        raise InputError(
            f'Features {first} and {second} are both "{name}" in the column "{found}". '
            'Give each cell its own name, or choose another column with "id".'
        )
    return cells.assign(cell=names)


def read_board(
    source: str | Path | GeoDataFrame,
    inputs: Inputs,
    *,
    layer: str | None = None,
    column: str | None = None,
    tolerance: float | None = None,
    planar: bool | None = None,
) -> Board:
    """Read polygons as cells, or cut lines into cells. Among lines, a polygon counts as its outline."""
    features = _unpacked(read_layer(source, inputs, layer, fid=str(column).lower() == "fid"))
    dimension = shapely.get_dimensions(features.geometry.to_numpy())
    notices = []
    with naming(source):
        if not dimension.any():
            raise InputError("It holds only points. Draw the cells as polygons, or as lines that enclose them.")
        if not dimension.all():
            notices.append(f"its points and text are left out ({np.sum(dimension == 0):,} in all).")
        features, dimension = features[dimension > 0], dimension[dimension > 0]
        if (dimension == 2).all():
            board = board_of_polygons(_named(features, column, notices), tolerance=tolerance, planar=planar)
        elif column is not None:
            raise InputError('It holds lines, whose cells are numbered in reading order. Remove "id".', key="id")
        else:
            if (dimension == 2).any():
                notices.append("it holds both polygons and lines, so all are cut into cells as lines.")
            lines = np.where(dimension == 2, features.boundary.to_numpy(), features.geometry.to_numpy())
            board = board_of_lines(GeoDataFrame(geometry=lines, crs=features.crs), tolerance=tolerance, planar=planar)
    if planar is None and board.placement.plane is not None:
        notices.append(
            "it is in degrees at a real place, so it is measured in metres on the ground, where a degree east is "
            "shorter than a degree north. If it is only a drawing, give the board planar: true."
        )
    inputs.notices += [f"{source_name(source)}: {notice}" for notice in notices]
    return board
