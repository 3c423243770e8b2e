"""Check drawn solutions from their geometry and the user's own lists, with nothing that the search used."""

import numpy as np
import shapely
from geopandas import GeoDataFrame
from pandas import Index
from scipy.spatial import KDTree

from puzzlemap.errors import CheckError
from puzzlemap.geometry.arrays import Floats, Ints
from puzzlemap.puzzles.matching.puzzle import Matching
from puzzlemap.puzzles.matching.sides import top_left


def _require(holds: object, fault: str) -> None:
    if not np.all(holds):  # type: ignore[call-overload]
        raise CheckError(f"In a solution that the search proposed, {fault}.")


def _on_the_board(discs: GeoDataFrame, frames: GeoDataFrame, near: float) -> Floats:
    """Return the centre of each half disc of a frame, which must be the same in every frame."""
    rings = shapely.get_coordinates(discs.geometry.to_numpy()).reshape(len(frames), len(discs) // len(frames), -1, 2)
    centres = (rings[:, :, 0] + rings[:, :, -2]) / 2 - frames[["dx", "dy"]].to_numpy()[:, None]
    _require(np.abs(centres - centres[0]) < near, "a spot is out of place")
    return np.asarray(centres[0])


def check(puzzle: Matching, layers: dict[str, GeoDataFrame], frames: GeoDataFrame) -> None:
    """Raise a CheckError unless every frame shows another solution."""
    if frames.empty:
        return
    board, near = puzzle.board, 1e-6 * puzzle.board.shortest_edge

    def column(layer: str, name: str, choices: list[str] | tuple[str, ...]) -> Ints:
        return np.asarray(Index(choices).get_indexer(layers[layer][name])).reshape(len(frames), -1)

    labels, centres = column("spots", "label", puzzle.labels), _on_the_board(layers["spots"], frames, near)
    _require(len({row.tobytes() for row in labels}) == len(frames), "nothing differs from an earlier one")

    tree = KDTree(centres)
    one, other = tree.query_pairs(near, output_type="ndarray").T
    _require(len(one) == (board.edge_cells[:, 1] >= 0).sum(), "a shared edge has no spots")
    mates = puzzle.numbered(tuple(puzzle.mates.values()))
    _require(mates[labels[:, one]] == labels[:, other], "two spots that meet do not match")
    if puzzle.border:
        distances, inner = tree.query(_on_the_board(layers["border"], frames, near))
        _require(distances < near, "the border meets no spot")
        _require(len({*inner, *one, *other}) == len(centres), "an edge has no border")
        _require(labels[:, inner] == puzzle.numbered(puzzle.border), "a spot does not match the border")

    pieces = column("solutions", "piece", [piece.name for piece in puzzle.pieces])
    turns = layers["solutions"]["turn"].to_numpy().reshape(pieces.shape)
    _require(np.sort(pieces, axis=1) == np.arange(len(board)), "a piece is not used once")
    _require(puzzle.spec.rotate or not turns.any(), "a piece is turned")
    sizes = np.array([len(piece.labels) for piece in puzzle.pieces])
    listed = puzzle.numbered(tuple(label for piece in puzzle.pieces for label in piece.labels))
    inside = shapely.centroid(layers["spots"].geometry.to_numpy()[: len(centres)])
    cells = shapely.STRtree(layers["solutions"].geometry.to_numpy()[: len(board)])
    spots, homes = cells.query(inside, predicate="within")
    for cell, polygon in enumerate(board.polygons):
        own, corners = spots[homes == cell], shapely.get_coordinates(polygon)
        _require(sizes[pieces[:, cell]] == len(own), "a piece has not as many sides as its cell")
        middle = corners[:-1].mean(axis=0)
        start, towards = corners[top_left(corners, board)] - middle, centres[own] - middle
        clockwise = own[np.argsort((np.arctan2(*towards.T) - np.arctan2(*start)) % (2 * np.pi))]
        side = (np.arange(len(own)) - turns[:, [cell]]) % len(own)
        shown = listed[(np.cumsum(sizes) - sizes)[pieces[:, [cell]]] + side]
        _require(labels[:, clockwise] == shown, f"cell {board.names[cell]} does not show its piece")
