"""Puzzles built here, apart from the kinds, and the plain search that the engine is held against."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from puzzlemap.moves.model import Model


def with_inverses(home, generators, pieces=None):
    moves = {}
    for number, permutation in enumerate(generators):
        moves[f"m{number}"], moves[f"m{number}'"] = permutation, np.argsort(permutation)
    return Model(home, moves, pieces)


def from_cycles(home, *cycles):
    generators = np.tile(np.arange(len(home)), (len(cycles), 1))
    for generator, cycle in zip(generators, cycles, strict=True):
        generator[list(cycle)] = np.roll(cycle, -1)
    return with_inverses(home, generators)


def board(picture):
    """Rows with spaces between; each row and column is one cycle, across any gap."""
    squares = [(r, c, color) for r, row in enumerate(picture.split()) for c, color in enumerate(row) if color != "."]
    lines = {}
    for number, (row, column, _) in enumerate(squares):
        lines.setdefault((0, row), []).append(number)
        lines.setdefault((1, column), []).append(number)
    home = np.unique([color for *_, color in squares], return_inverse=True)[1]
    return from_cycles(home, *(lines[line] for line in sorted(lines)))


def torus(rows, columns):
    """All squares different."""
    return board(" ".join("".join(chr(256 + r * columns + c) for c in range(columns)) for r in range(rows)))


def cube(layers, turns=(1, 2, 3), axes=(0, 1, 2)):
    """Every layer turns but those of the core, or of one corner."""
    places = range(1 - layers, layers, 2)
    stickers = [
        (piece, tuple(int(np.sign(piece[axis])) * (k == axis) for k in range(3)))
        for piece in product(places, repeat=3)
        for axis in range(3)
        if abs(piece[axis]) == layers - 1
    ]
    number = {sticker: k for k, sticker in enumerate(stickers)}
    moves = {}
    for axis, layer, turn in product(axes, places, turns):
        if layer != (0 if layers % 2 else 1 - layers):
            quarter = np.roll([[1, 0, 0], [0, 0, -1], [0, 1, 0]], axis, (0, 1))
            matrix = np.linalg.matrix_power(quarter, turn)
            moves[f"{'xyz'[axis]}{layer}^{turn}"] = [
                number[tuple(matrix @ piece), tuple(matrix @ face)] if piece[axis] == layer else k
                for k, (piece, face) in enumerate(stickers)
            ]
    pieces, faces = (np.unique(column, axis=0, return_inverse=True)[1] for column in zip(*stickers, strict=True))
    return Model(faces, moves, pieces)


def prism(sides):
    """Three layers high. A piece is its side faces and its height; a face is a side's number, or a cap's name."""
    edges = [frozenset({side, (side + wide) % sides}) for side in range(sides) for wide in (0, 1)]
    caps = {1: ["up"], 0: [], -1: ["down"]}
    stickers = [(edge, high, face) for edge in edges for high in caps for face in [*edge, *caps[high]]]

    def twist(holds, sign, shift):
        def turned(face):
            return (sign * face + shift) % sides if isinstance(face, int) else caps[sign if face == "up" else -sign][0]

        return [
            stickers.index((frozenset(map(turned, edge)), sign * high, turned(face))) if holds(edge, high) else k
            for k, (edge, high, face) in enumerate(stickers)
        ]

    moves = {f"S{side}": twist(lambda edge, _, side=side: side in edge, -1, 2 * side) for side in range(sides)}
    for cap, shift in product((1, -1), range(1, sides)):
        moves[f"{caps[cap][0]}{shift}"] = twist(lambda _, high, cap=cap: high == cap, 1, shift)
    home = np.unique([str(face) for *_, face in stickers], return_inverse=True)[1]
    return Model(home, moves, [3 * edges.index(edge) + high for edge, high, _ in stickers])


@st.composite
def puzzles(draw, most_slots=8):
    """Small puzzles whose moves keep blocks of slots together, or shift two sets in step. Blocks may be pieces."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = int(random.choice([1, 1, 2, 2, 3]))
    blocks = max(random.integers(1, min(6, most_slots // size) + 1, size=2))
    generators, in_step = [], random.random() < 0.3
    for _ in range(random.choice([0, 1, 2, 2, 2, 3, 3, 3])):
        order, some = np.arange(blocks), np.flatnonzero(random.random(blocks) < 0.8)
        order[some] = random.permutation(some)
        inside = [np.arange(size) if in_step or block not in some else random.permutation(size) for block in order]
        generators.append((size * order[:, None] + inside).ravel())
    slots = np.arange(size * blocks)
    home = random.integers(random.integers(2, 6), size=len(slots)) if random.random() < 0.8 else slots
    return with_inverses(home, generators, slots // size if random.random() < 0.6 else None)


def neighbours(model, position):
    return {tuple(position[slot] for slot in row) for row in model.permutations.tolist()} - {position}


def distances(model, start=None):
    """Every position that can be reached, and how far it is."""
    queue = [tuple(model.home.tolist()) if start is None else start]
    found = {queue[0]: 0}
    for position in queue:
        for after in neighbours(model, position):
            if after not in found:
                found[after] = found[position] + 1
                queue.append(after)
    return found
