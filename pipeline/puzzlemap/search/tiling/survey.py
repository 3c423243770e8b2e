"""Sizing up a search before running it: which order of cells is quickest, and where to cut it into units."""

from dataclasses import dataclass

import numpy as np

from puzzlemap.search.tiling.plan import Paths, Pivot, Plan, choose_pivot, make_plan, rows
from puzzlemap.search.tiling.problem import Problem
from puzzlemap.search.tiling.walk import Level

ENDLESS = 1e30
"""Steps past which an estimate is not carried on. A step is one piece placed, and takes some nanoseconds."""
TRIAL_SHARE = 0.04
"""Of a search's time, the part that may go into trying other orders."""
TRIAL_STEPS = 300_000
"""What the smallest trial costs."""
OPENING_BYTES = 100_000_000
OPENING_DEPTH = 50
PLANS_BYTES = 200_000_000
PATHS_A_UNIT = 40
MOST_UNITS = 20_000


@dataclass(frozen=True)
class Survey:
    """A plan, and about how many steps it takes."""

    plan: Plan
    steps: float


def opening(plan: Plan, count: int) -> tuple[Paths, Level]:
    """Return at least `count` paths that between them lead to every solution, if there are so many."""
    level = plan.reach(plan.roots)
    paths = plan.roots[level.parents]
    while len(paths) < count and (level.starts != plan.done).any() and paths.shape[1] < OPENING_DEPTH:
        if int(np.bitwise_count(level.options).sum()) * (plan.empty.nbytes + 4 * paths.shape[1]) > OPENING_BYTES:
            break
        paths, level = plan.extend(paths, level)
    return paths, level


def survey(plan: Plan, width: int = 128) -> Survey:
    """Estimate a plan's steps from `width` random states at each depth (Rubinstein's stochastic enumeration)."""
    random = np.random.default_rng(0)
    level, weight, steps = opening(plan, width)[1], 1.0, 0.0
    while len(level.starts) and steps < ENDLESS:
        going = np.flatnonzero(level.starts != plan.done)
        steps += weight * (len(level.starts) - len(going)) * len(plan.judge.start)  # judging a solution
        if len(going) > width:
            weight *= len(going) / width
            going = going[((np.arange(width) + random.random(width)) * (len(going) / width)).astype(np.int64)]
        level = rows(level, going)
        steps += weight * int(np.bitwise_count(level.options).sum())
        level = plan.children(level)
    return Survey(plan, steps)


def _survey_order(problem: Problem, order: int, width: int, fixed: tuple[Pivot, int] | None) -> Survey:
    cells = problem.orders[order]
    return survey(make_plan(problem, cells, *(fixed or (choose_pivot(problem, cells), None))), width)


def first_survey(problem: Problem) -> Survey:
    return _survey_order(problem, 0, 128, None)


def _best_order(problem: Problem, first: Survey, fixed: tuple[Pivot, int] | None) -> Survey:
    """Try as many orders as the search is long enough to pay for; then the best few again, more closely."""
    cost = TRIAL_STEPS + first.plan.tables.fits.size
    affordable = min(first.steps, 1e12) * TRIAL_SHARE
    count = min(len(problem.orders), int(affordable / cost))
    if count < 2:
        return first
    width = int(np.clip(affordable / count / (200 * first.plan.depth + 1), 128, 2048))
    steps = [_survey_order(problem, order, width, fixed).steps for order in range(count)]
    finalists = np.argsort(steps, kind="stable")[: 1 + count // 8].tolist()
    return min((_survey_order(problem, order, 8 * width, fixed) for order in finalists), key=lambda tried: tried.steps)


def best_surveys(problem: Problem, first: Survey) -> list[Survey]:
    """Return plans that between them visit every orbit once. In a long search each place of the pivot gets its own."""
    pivot = choose_pivot(problem, problem.orders[0]) if first.steps > 1000 * TRIAL_STEPS else None
    if not pivot or len(pivot.places) * first.plan.tables.fits.nbytes > PLANS_BYTES:
        return [_best_order(problem, first, None)]
    fixings = [(pivot, place) for place in pivot.places.tolist()]
    return [_best_order(problem, _survey_order(problem, 0, 512, fixed), fixed) for fixed in fixings]


def cut(surveys: list[Survey]) -> tuple[list[Paths], list[tuple[int, int, int]]]:
    """Return each plan's opening paths, and the units: a plan's number and a range of its paths."""
    total = sum(part.steps for part in surveys)
    # Units take from a fiftieth of a second in a short search up to a few tenths in a long one.
    unit_steps = max(np.clip(total / 200, 4e6, 4e7), total / MOST_UNITS)
    openings, units = [], []
    for number, part in enumerate(surveys):
        count = 1 + int(part.steps / unit_steps)
        openings.append(paths := opening(part.plan, max(200, PATHS_A_UNIT * count))[0])
        bounds = np.unique(np.linspace(0, len(paths), count + 1).astype(np.int64)).tolist()
        units += [(number, first, end) for first, end in zip(bounds, bounds[1:], strict=False)]
    return openings, units
