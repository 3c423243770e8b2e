"""The one search behind counting, listing and designing: a face on each cell in turn, depth first.

What makes it fast:

- The faces that still fit a cell are a bit set, narrowed whenever a neighbour is placed. An empty one ends the branch.
- The pieces supply only so many sides with each label, and corners with each two labels. `slack` is that supply less
  what the labelled spots already demand. It ends most branches long before a cell runs out of faces.
- A label left over, an odd one or a head without a tail, must go to a free spot of the border. `spare` counts the free
  spots that are not spoken for.
- With the cells in a fixed order, the rest of the search depends only on the pieces used and the labels along the
  frontier. A memo keeps counts under that exact key, at the depths where it proves to pay.

Counts are arrays of 62-bit limbs, least first. The label number `len(mates)` stands for a spot with no label yet.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlemap.search.kernel import inlined, kernel, stopped
from puzzlemap.search.matching.tray import Ints
from puzzlemap.search.work import Stop

Bits = NDArray[np.uint64]
Indices = NDArray[np.uint32]

EXHAUSTED, ENOUGH, INTERRUPTED, OVERFLOWED = range(4)
LIMB_BITS = 62
LIMB = (1 << LIMB_BITS) - 1
FIRST_MEMO_ROWS = 1024
NEARLY_FEWEST = 3
PROBES_ON_TRIAL = 4096
NODES_PER_PROBE = 2
"""What a look in the memo costs."""
ZERO, ONE = np.uint64(0), np.uint64(1)
MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tables(NamedTuple):
    """A tray, ready to search. Indices are unsigned, which spares a test for negative ones at every use."""

    starts: Indices
    ring: Indices
    """For each spot: the spots before and after it, the spot across (itself if none), and that spot's cell and side."""
    faces: Indices
    owners: Indices
    mates: Indices
    showing: Bits
    """[side, label]: the faces with that label there."""
    of_piece: Bits
    fitting: Bits
    """The faces that fit each cell."""
    labels: Indices
    copies: Ints
    slack: Ints
    """[a, b]: for corners from label a to label b. The last row and column, for no label, have no end."""
    side_slack: Ints
    spare: int


@inlined
def _size(word: np.uint64) -> int:
    size = 0
    while word:
        word &= word - ONE
        size += 1
    return size


@kernel
def _row_of(keys: Ints, row: int, words: int, rows: int) -> int:
    mixed = ZERO
    for word in range(words):
        mixed = (mixed ^ np.uint64(keys[row, word])) * MIXER
        mixed ^= mixed >> np.uint64(32)
    return int(np.int64(((mixed * MIXER) >> np.uint64(32)) & np.uint64(rows - 1)))


@kernel
def _spread(memo: Ints, words: int, rows: int) -> None:
    """Move the entries of a memo that has just doubled to `rows`."""
    for old in range(rows // 2):
        new = _row_of(memo, old, words, rows)
        if new != old:
            for column in range(memo.shape[1]):
                memo[new, column] = memo[old, column]
                memo[old, column] = 0


@kernel
def descend(
    tables: Tables,
    order: Indices,
    fewest_first: bool,
    prefixes: NDArray[np.int16],
    listed: NDArray[np.int16],
    counts: Ints,
    key_fields: Ints,
    memo: Ints,
    enough: int,
    patience: int,
    stop: Stop,
) -> tuple[int, int, int, float]:
    """Count the ways to go on from each prefix (faces for the first cells of `order`) into its row of `counts`.

    With `fewest_first`, the next cell is one with few faces left. The search goes as deep as `listed` is wide,
    and fills its rows with the first that it finds: solutions as faces by cell, or longer prefixes. `key_fields` has
    the word and the unit of each spot's, then each piece's, field in a key; a row of `memo` is a key, then a count.
    It gives up after `patience` nodes, counted from the last solution if it is to stop at `enough`.

    Returns why it ended, how many it listed, its nodes, and by what factor the memo shrank the search.
    It works in `tables`, and leaves them as they were.
    """
    starts, ring, faces, owners, mates, showing, of_piece, fitting, labels, copies, slack, side_slack, spare = tables
    cells, words, spots, blank = len(order), fitting.shape[1], len(labels), len(mates)
    goal, limbs = listed.shape[1], counts.shape[1]
    key_words = memo.shape[1] - limbs

    left = np.zeros((1, words), np.uint64)
    for piece in range(len(copies)):
        for word in range(words):
            left[0, word] |= of_piece[piece, word]
    untried = np.zeros((cells + 1, words), np.uint64)
    fitted = np.zeros((spots, words), np.uint64)
    keys = np.zeros((cells + 1, key_words), np.int64)
    below = np.zeros((cells + 2, limbs), np.int64)
    chosen = np.zeros((2, cells + 1), np.uint64)
    sizes = np.zeros(cells, np.int64)
    trail = np.zeros((1, spots), np.uint64)
    # By depth: the trail's length, the spare spots, and where in `order` the cell came from. Then the memo's accounts:
    # whether this node missed, the nodes before it, probes (-1 where there is no memo), hits, and nodes after misses.
    mark, spares, swapped, missed, entered, probes, hits, spent = 0, 1, 2, 3, 4, 5, 6, 7
    at = np.zeros((cells + 1, 8), np.int64)
    at[0, spares] = spare
    for depth in range(cells + 1):
        if key_words == 0 or depth <= prefixes.shape[1] or depth > cells - 3:
            at[depth, probes] = -1

    rows, stored = min(FIRST_MEMO_ROWS, len(memo)), 0
    ending, kept, nodes, total, top, deadline = EXHAUSTED, 0, 0, 0, 0, patience
    for prefix in range(len(prefixes)):
        depth, entering = 0, True
        while True:
            if entering:
                entering = False
                at[depth, mark], at[depth, missed], at[depth, swapped] = top, 0, depth
                for limb in range(limbs):
                    below[depth, limb] = 0
                for word in range(words):
                    untried[depth, word] = 0
                searching = depth < goal
                if not searching:
                    below[depth, 0] = 1
                    if kept < len(listed):
                        for level in range(goal):
                            listed[kept, np.int64(order[level]) if goal == cells else level] = chosen[0, level]
                        kept += 1
                    if enough:
                        deadline = nodes + patience
                elif at[depth, probes] >= 0:
                    row = _row_of(keys, depth, key_words, rows)
                    known, empty = True, True
                    for word in range(key_words):
                        known &= memo[row, word] == keys[depth, word]
                    at[depth, probes] += 1
                    if known:
                        at[depth, hits] += 1
                        for limb in range(limbs):
                            empty &= memo[row, key_words + limb] == 0
                        if empty or kept == len(listed):
                            searching = False
                            for limb in range(limbs):
                                below[depth, limb] = memo[row, key_words + limb]
                    else:
                        at[depth, missed], at[depth, entered] = 1, nodes
                        if at[depth, probes] % PROBES_ON_TRIAL == 0:
                            saved = at[depth, hits] * (at[depth, spent] / (at[depth, probes] - at[depth, hits]))
                            if saved < NODES_PER_PROBE * at[depth, probes]:
                                at[depth, probes] = -1
                if searching:
                    if fewest_first:
                        fewest = 1 << 30
                        for rank in range(np.uint64(depth), np.uint64(cells)):
                            size = _size(fitting[order[rank], 0] & left[0, 0])
                            for word in range(1, words):
                                size += _size(fitting[order[rank], word] & left[0, word])
                            sizes[rank] = size
                            fewest = min(fewest, size)
                        if fewest == 0:
                            continue
                        # Of the cells with few faces, take one that completes many corners: each is a test of slack.
                        best, best_size, best_tests = depth, 1, 0
                        for rank in range(np.uint64(depth), np.uint64(cells)):
                            if sizes[rank] <= NEARLY_FEWEST * fewest:
                                tests = 1
                                for side in range(starts[order[rank]], starts[order[rank] + ONE]):
                                    facing = ring[np.uint64(side), 2]
                                    beside = (labels[ring[facing, 0]] != blank) + (labels[ring[facing, 1]] != blank)
                                    tests += beside * ((labels[facing] == blank) & (facing != side))
                                if sizes[rank] * best_tests < best_size * tests:
                                    best, best_size, best_tests = np.int64(rank), sizes[rank], tests
                        order[depth], order[best] = order[best], order[depth]
                        at[depth, swapped] = best
                    if depth < prefixes.shape[1]:
                        given = prefixes[prefix, depth]
                        untried[depth, given >> 6] = ONE << np.uint64(given & 63)
                    else:
                        for word in range(words):
                            untried[depth, word] = fitting[order[depth], word] & left[0, word]
                elif enough:
                    total += below[depth, 0]
                    if total >= enough:
                        ending = ENOUGH

            found = -1
            if ending == EXHAUSTED:
                for word in range(words):
                    bits = untried[depth, word]
                    if bits:
                        untried[depth, word] = bits & (bits - ONE)
                        found = word * 64 + _size(~bits & (bits - ONE))
                        break

            if found >= 0:
                nodes += 1
                if nodes > deadline or (nodes & 255 == 0 and stopped(stop)):
                    ending = INTERRUPTED
                face, cell = np.uint64(found), order[depth]
                piece, first = owners[face], starts[cell]
                chosen[0, depth] = face
                copies[piece] -= 1
                if copies[piece] == 0:
                    for word in range(words):
                        left[0, word] &= ~of_piece[piece, word]
                short, spare = 0, at[depth, spares]
                for side in range(np.uint64(starts[cell + ONE] - first)):
                    spot = np.uint64(first + side)
                    if labels[spot] != blank:
                        continue
                    label, facing = faces[face, side], ring[spot, 2]
                    mate = mates[label]
                    if facing == spot and (
                        side_slack[label] & 1 == 0 if mate == label else side_slack[label] <= side_slack[mate]
                    ):
                        spare -= 2
                    trail[0, np.uint64(top)] = spot
                    top += 1
                    before, after = labels[ring[spot, 0]], labels[ring[spot, 1]]
                    labels[spot] = label
                    side_slack[label] -= 1
                    slack[before, label] -= 1
                    slack[label, after] -= 1
                    short |= side_slack[label] | slack[before, label] | slack[label, after] | spare
                    if facing != spot:
                        before, after = labels[ring[facing, 0]], labels[ring[facing, 1]]
                        labels[facing] = mate
                        side_slack[mate] -= 1
                        slack[before, mate] -= 1
                        slack[mate, after] -= 1
                        short |= side_slack[mate] | slack[before, mate] | slack[mate, after]
                        neighbour, possible = ring[spot, 3], ZERO
                        for word in range(words):
                            bits = fitting[neighbour, word]
                            fitted[spot, word] = bits
                            bits &= showing[ring[spot, 4], mate, word]
                            fitting[neighbour, word] = bits
                            possible |= bits & left[0, word]
                        if possible == ZERO:
                            short = -1
                    if short < 0:
                        break
                if short >= 0:
                    if key_words:
                        for word in range(key_words):
                            keys[depth + 1, word] = keys[depth, word]
                        keys[depth + 1, key_fields[spots + piece, 0]] += key_fields[spots + piece, 1]
                        for side in range(np.uint64(starts[cell + ONE] - first)):
                            spot = np.uint64(first + side)
                            label = labels[min(spot, np.uint64(ring[spot, 2]))]
                            keys[depth + 1, key_fields[spot, 0]] ^= label * key_fields[spot, 1]
                    depth += 1
                    at[depth, spares], entering = spare, True
                    continue
            else:
                if at[depth, missed] and ending == EXHAUSTED:
                    at[depth, spent] += nodes - at[depth, entered]
                    stored += 1
                    if 2 * stored > rows and rows < len(memo):
                        rows *= 2
                        _spread(memo, key_words, rows)
                    row = _row_of(keys, depth, key_words, rows)
                    for word in range(key_words):
                        memo[row, word] = keys[depth, word]
                    for limb in range(limbs):
                        memo[row, key_words + limb] = below[depth, limb]
                if fewest_first and depth < cells:
                    best = at[depth, swapped]
                    order[depth], order[best] = order[best], order[depth]
                if depth == 0:
                    break
                depth -= 1
                carry = 0
                for limb in range(limbs):
                    carry += below[depth, limb] + below[depth + 1, limb]
                    below[depth, limb] = carry & LIMB
                    carry >>= LIMB_BITS
                if carry:
                    ending = OVERFLOWED

            # Take back the face at this depth.
            piece = owners[chosen[0, depth]]
            copies[piece] += 1
            for word in range(words):
                left[0, word] |= of_piece[piece, word]
            while top > at[depth, mark]:
                top -= 1
                spot = trail[0, np.uint64(top)]
                facing = ring[spot, 2]
                if facing != spot:
                    mate = labels[facing]
                    labels[facing] = blank
                    side_slack[mate] += 1
                    slack[labels[ring[facing, 0]], mate] += 1
                    slack[mate, labels[ring[facing, 1]]] += 1
                    for word in range(words):
                        fitting[ring[spot, 3], word] = fitted[spot, word]
                label = labels[spot]
                labels[spot] = blank
                side_slack[label] += 1
                slack[labels[ring[spot, 0]], label] += 1
                slack[label, labels[ring[spot, 1]]] += 1

        for limb in range(limbs):
            counts[prefix, limb] = below[0, limb]
        if ending != EXHAUSTED:
            break

    leverage = 1.0
    for depth in range(cells):
        if at[depth, probes] > 0:
            leverage *= at[depth, probes] / (at[depth, probes] - at[depth, hits])
    return ending, kept, nodes, leverage
