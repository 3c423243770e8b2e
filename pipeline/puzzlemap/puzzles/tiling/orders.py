"""The orders in which a search might fill the board.

The narrower the front between filled and empty cells, the sooner a dead end shows. A 3×20 board is thousands of times
quicker to fill across than along, so the order is chosen here and never taken from how the board was typed.
"""

import numpy as np
import shapely

from puzzlemap.geometry.arrays import Floats, components
from puzzlemap.geometry.board import Board
from puzzlemap.puzzles.tiling.lattice import Lattice, motion
from puzzlemap.search.tiling.problem import Ints


def neighbour_table(board: Board) -> Ints:
    """Return each cell's neighbours, padded with -1."""
    table = np.full((len(board), max(1, *map(len, board.neighbours))), -1, np.int32)
    for row, cells in zip(table, board.neighbours, strict=True):
        row[: len(cells)] = cells
    return table


def _waves(board: Board, order: list[int]) -> list[int]:
    """Spread from the first cell of `order` through its neighbours, which follows the bends of a winding board."""
    rank, seen = np.argsort(order).tolist(), [False] * len(order)
    spread: list[int] = []
    for start in order:
        wave = [] if seen[start] else [start]
        seen[start] = True
        for cell in wave:
            for other in sorted(board.neighbours[cell], key=rank.__getitem__):
                if not seen[other]:
                    seen[other] = True
                    wave.append(other)
        spread += wave
    return spread


def _upright_centres(board: Board, lattice: Lattice | None) -> Floats:
    if lattice and lattice.cells is not None:
        return lattice.cells @ lattice.grid.axes
    x, y = board.mesh.vector.T
    angle = np.angle((np.hypot(x, y) * np.exp(4j * np.arctan2(y, x))).sum()) / 4
    centres: Floats = shapely.get_coordinates(shapely.centroid(board.polygons))
    return centres @ motion(-lattice.angle if lattice else angle) / board.shortest_edge


def sweeps(board: Board, lattice: Lattice | None) -> Ints:
    """Return orders of the cells: line by line in each of the grid's directions, and in waves from each side."""
    directions = 12 if board.grid in ("hex", "triangle") else 8
    turned = _upright_centres(board, lattice) @ motion(2 * np.pi * np.arange(directions) / directions)
    along, lines = turned[..., 0], np.rint(-turned[..., 1] * 20 + 0.123)
    # Parts of a board that do not touch are filled one after another.
    pairs = board.edge_cells[board.edge_cells[:, 1] >= 0]
    part = np.broadcast_to(components(pairs, len(board)), along.shape)
    orders = np.concatenate([np.lexsort((sign * along, lines, part)) for sign in (1, -1)])
    waves = [_waves(board, order) for order in orders[: directions : directions // 4].tolist()]
    return np.concatenate([orders, waves]).astype(np.int32)
