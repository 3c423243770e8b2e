"""Finding some solutions of a puzzle that is too large to search whole.

A depth-first search that starts badly spends for ever on its last few pieces. A beam does better: at each depth it
keeps only the states that have used up the most awkward pieces and left the smoothest hole, and it walks the small
trees that remain at the end.
"""

import numpy as np

from puzzlemap.search.tiling.plan import Plan, rows
from puzzlemap.search.tiling.problem import Ints
from puzzlemap.search.tiling.walk import Words
from puzzlemap.search.work import Found, Stop

BEAM_BYTES = 100_000_000
RIM = 2.0
"""What placing a piece scores for each cell round it. Each of those that it leaves open costs 1."""
AWKWARD = 2.0
"""What it scores for having few placements, by their logarithm."""
NOISE = 1.2
TAIL = 10
"""The last pieces, which are left to the walk."""
TAIL_STEPS = 5_000_000


def _halos(plan: Plan, neighbours: Ints) -> Words:
    """Return for each candidate the bits of the open cells beside it."""
    judge, halos = plan.judge, np.zeros_like(plan.tables.adds)
    position = np.full(len(judge.start) + 1, -1)
    position[judge.order] = np.arange(len(judge.order))
    covers = judge.covers[judge.placement[:-1]]
    beside = np.where(covers[:, :, None] >= 0, position[neighbours[covers]], -1).reshape(len(covers), -1)
    for bit in beside.T:
        halos[np.arange(len(bit)), bit >> 6] |= (bit >= 0).astype(np.uint64) << (bit & 63).astype(np.uint64)
    return halos & ~plan.tables.adds


def beam(plan: Plan, neighbours: Ints, unit: tuple[int, int], keep: int, stop: Stop) -> Found:
    """Return up to `keep` solutions from one beam. The unit is its seed and its width."""
    seed, width = unit
    random, judge = np.random.default_rng(seed), plan.judge
    widest = int(np.diff(plan.tables.starts).max(initial=1))
    width = max(1, min(width, BEAM_BYTES // (widest * (plan.empty.nbytes + 40) + 8 * plan.depth)))
    halos = _halos(plan, neighbours)
    piece = np.append(judge.piece, len(judge.least))[judge.placement]
    rim = np.zeros(len(judge.least) + 1)
    np.maximum.at(rim, piece, np.bitwise_count(halos).sum(axis=1))
    awkward = -np.log(np.bincount(piece).clip(1))
    gains = (RIM * rim + AWKWARD * awkward)[piece]

    level = plan.reach(plan.roots)
    paths, scores = plan.roots[level.parents], np.zeros(len(level.starts))
    for _ in range(plan.depth - TAIL):
        if stop[0] or not (level.starts != plan.done).any():
            break
        level = plan.children(level)
        exposed = np.bitwise_count(halos[level.choices] & ~level.states).sum(axis=1)
        scores = scores[level.parents] + gains[level.choices] - exposed
        best = np.argsort(random.normal(0, NOISE, len(scores)) - scores, kind="stable")[:width]
        level, scores = rows(level, best), scores[best]
        paths = np.column_stack((paths[level.parents], level.choices))
    return (plan.walk(paths, stop, keep=keep, limit=keep, budget=TAIL_STEPS)[2],)
