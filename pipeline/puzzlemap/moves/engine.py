"""The questions that a kind asks of its model."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from puzzlemap.errors import InputError
from puzzlemap.moves.model import Ints, Model, Position
from puzzlemap.search.work import Work


@dataclass(frozen=True)
class Graph:
    positions: Ints
    distances: Ints
    edges: Ints
    moves: Ints
    whole: bool


@dataclass(frozen=True)
class Solution:
    moves: list[int]
    optimal: bool


class Engine:
    def __init__(self, model: Model, work: Work, *, max_states: int = 100_000_000) -> None:
        self.model, self.work, self.max_states = model, work, max_states

    def nearest(self, count: int) -> Graph:
        model = self.model
        rows, distances, edges, whole = [model.home][:count], [0][:count], {}, count > 0
        number = {model.home.tobytes(): 0}
        for at, row in enumerate(rows):
            for move in model.distinct:
                after = model.apply(row, [move])
                if after.tobytes() not in number:
                    if len(rows) == count:
                        whole = False
                        continue
                    number[after.tobytes()] = len(rows)
                    rows.append(after)
                    distances.append(distances[at] + 1)
                if at < number[after.tobytes()]:
                    edges.setdefault((at, number[after.tobytes()]), move)
        return Graph(
            np.array(rows, np.int32).reshape(-1, len(model.home)),
            np.array(distances, int),
            np.array(list(edges), int).reshape(-1, 2),
            np.array(list(edges.values()), int),
            whole,
        )

    def _all(self) -> Graph:
        if not hasattr(self, "_graph"):
            self._graph = self.nearest(30_000)
        return self._graph

    def states(self) -> int:
        return len(self._all().distances) if self._all().whole else self.model.colorings

    def depths(self) -> list[int] | None:
        return np.bincount(self._all().distances).tolist() if self._all().whole else None

    def edges(self) -> int | None:
        return len(self._all().edges) if self._all().whole else None

    def components(self) -> dict[int, int] | None:
        return {self.states(): 1} if self._all().whole and self.states() == self.model.colorings else None

    def diameter(self) -> int | None:
        return None

    def solvable(self, position: Position) -> bool:
        return not self._all().whole or bool((self._all().positions == position).all(axis=1).any())

    def at_distance(self, distance: int, seed: int) -> Position:
        rows = self._all().positions[self._all().distances == distance]
        if not len(rows):
            raise InputError(f"No position is that far; the greatest is {self._all().distances[-1]}.", key="distance")
        return np.array(rows[Random(seed).randrange(len(rows))])

    def solve(self, position: Position, *, known: Sequence[int] | None = None) -> Solution | None:
        graph = self._all()
        depth = dict(zip(map(bytes, graph.positions), graph.distances.tolist(), strict=True))
        position = np.asarray(position, np.int32)
        if bytes(position) not in depth:
            return None if known is None else Solution(list(known), False)
        moves: list[int] = []
        while depth[bytes(position)]:
            moves.append(min(self.model.distinct, key=lambda m: depth.get(bytes(self.model.apply(position, [m])), 999)))
            position = self.model.apply(position, moves[-1:])
        return Solution(moves, True)
