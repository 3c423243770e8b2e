"""Puzzles built here, apart from the kinds, and the plain search that the engine is held against."""

from itertools import product

import numpy as np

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
