"""The keys `scramble` and `max_states`, for the kinds that are solved by moves: from a scramble to its way home.

start  a position to bring home, with moves that are known to do so, if any
route  a start, and the solution found for it
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from puzzlemap.errors import CheckError, under
from puzzlemap.moves.model import SHUFFLE_MOVES, Model, Position
from puzzlemap.options import OneOrMore, Section, invalid
from puzzlemap.puzzles.common.spec import PuzzleSpec
from puzzlemap.puzzles.common.wording import counted

if TYPE_CHECKING:
    from puzzlemap.moves.engine import Engine

SERIES = 100
"""The most scrambles in a graded series."""


def _one_line(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value


class Scramble(Section):
    """What to bring home. Give one of `moves`, `shuffle` and `distance`."""

    moves: Annotated[str | None, BeforeValidator(_one_line, json_schema_input_type=str | list[str])] = None
    """Moves to make from home, with spaces between."""
    shuffle: Annotated[int, Field(ge=0, le=SHUFFLE_MOVES)] | None = None
    """Make this many random moves from home."""
    distance: Annotated[OneOrMore[Annotated[int, Field(ge=0)]], Field(min_length=1, max_length=SERIES)] | None = None
    """Pick a position whose shortest solution has this many moves. A list makes a graded series."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """The same seed gives the same scramble."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        forms = [key for key in type(self).model_fields if key != "seed"]
        given = [key for key in forms if getattr(self, key) is not None]
        if not given:
            raise invalid(f"say what to bring home, with one of: {', '.join(forms)}.")
        if len(given) > 1:
            raise invalid(f'"{given[0]}" and "{given[1]}" are two different scrambles. Keep one.', given[1])
        return self


class MovesSpec(PuzzleSpec):
    """The keys of a puzzle that is solved by moves."""

    scramble: Scramble | None = None
    """What to bring home."""
    max_states: Annotated[int, Field(ge=0)] = 100_000_000
    """The largest space that is searched whole."""


@dataclass(frozen=True)
class Start:
    position: Position
    known: Sequence[int] | None = None
    """Moves that bring it home. The solution is never longer."""

    @classmethod
    def after(cls, model: Model, moves: Sequence[int]) -> Start:
        """Return the start that these moves make of home."""
        return cls(model.apply(model.home, moves), model.undo(moves))


@dataclass(frozen=True)
class Route:
    positions: Sequence[Position]
    """The start, and the position after each move."""
    moves: Sequence[str] | None
    """None if there is no solution, or none was found in time."""
    optimal: bool = False
    solvable: bool = True

    @classmethod
    def replayed(cls, model: Model, start: Position, moves: Sequence[int], *, optimal: bool) -> Route:
        """Return the route of these moves, having checked that they end at home."""
        positions = model.replay(start, moves)
        if not np.array_equal(positions[-1], model.home):
            raise CheckError(f"The solution {model.spell(moves)} does not end at home.")
        return cls(positions, [model.names[move] for move in moves], optimal)

    def sentence(self) -> str:
        if not self.solvable:
            return "No moves can bring the scramble home."
        if self.moves is None:
            return "The scramble can be solved, but time ran out before a solution was found."
        if not self.moves:
            return "The scramble is already at home."
        if self.optimal:
            return f"The shortest solution takes {counted(len(self.moves), 'move')}."
        return f"The scramble can be solved in {counted(len(self.moves), 'move')}, and perhaps in fewer."


def find_routes(model: Model, engine: Engine, scramble: Scramble | None, given: Start | None = None) -> list[Route]:
    """Solve each position that `scramble` stands for. `given` is one that its kind has read: moves, or a picture."""
    if scramble is None:
        return []
    routes = []
    for start in [given] if given else seeded_starts(model, engine, scramble):
        with under("scramble"):
            solution = engine.solve(start.position, start.known)
        if solution:
            routes.append(Route.replayed(model, start.position, solution.moves, optimal=solution.optimal))
        else:
            routes.append(Route([start.position], None, solvable=engine.solvable(start.position)))
    return routes


def seeded_starts(model: Model, engine: Engine, scramble: Scramble) -> list[Start]:
    """Return the starts that `shuffle` or `distance` asks for."""
    if scramble.distance is None:
        return [Start.after(model, model.shuffle(scramble.shuffle or 0, scramble.seed))]
    # A seed of its own for each, so that a distance given twice is two puzzles.
    seeded = enumerate(scramble.distance, scramble.seed)
    with under("scramble"):
        return [Start(engine.at_distance(distance, seed)) for seed, distance in seeded]


def scramble_summary(routes: Sequence[Route]) -> dict[str, Any]:
    """Return the summary's keys for the last route, and for a graded series `series`: those keys for each."""
    if not routes:
        return {}
    series = [_route_summary(route) for route in routes]
    return series[-1] | ({"series": series} if len(series) > 1 else {})


def _route_summary(route: Route) -> dict[str, Any]:
    if not route.solvable:
        return {"solvable": False, "reason": "No sequence of moves leads from the scramble to home."}
    if route.moves is None:
        return {"solvable": True, "solution": None, "solution_length": None, "optimal": False}
    return {
        "solvable": True,
        "solution": " ".join(route.moves),
        "solution_length": len(route.moves),
        "optimal": route.optimal,
    }


def scramble_sentence(routes: Sequence[Route]) -> str:
    """State the result for all the routes, as the end of a headline."""
    if len(routes) < 2:
        return "".join(route.sentence() for route in routes)
    lengths = sorted(len(route.moves) for route in routes if route.moves is not None)
    span = f", solved in {lengths[0]} to {counted(lengths[-1], 'move')}" if lengths else ""
    return f"The series has {len(routes)} scrambles{span}."
