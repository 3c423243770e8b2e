"""A plain solver that knows only the cells' polygons. A solution maps (cell centre, side middle) to a label."""

import cmath
import random
from collections import Counter

import shapely

from tests.puzzles.matching.samples import sides_of


def _key(point):
    return complex(round(point.real, 3), round(point.imag, 3))


class Twin:
    def __init__(self, polygons, pieces, border=None, pairs=(), rotate=True):
        rings = [
            [complex(*xy) for xy in shapely.orient_polygons(p, exterior_cw=True).exterior.coords] for p in polygons
        ]
        self.middle = sum(sum(ring[1:]) / len(ring[1:]) for ring in rings) / len(rings)
        self.unit = abs(rings[0][1] - rings[0][0])
        self.cells = []
        for ring in rings:
            corners = [(corner - self.middle) / self.unit for corner in ring[:-1]]
            first = min(range(len(corners)), key=lambda at: (-_key(corners[at]).imag, corners[at].real))
            corners = corners[first:] + corners[:first]
            centre = sum(corners) / len(corners)
            self.cells.append([(centre, (a + b) / 2) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)])
        self.spots = [(_key(centre), _key(middle)) for cell in self.cells for centre, middle in cell]
        self.pieces, self.rotate = [tuple(piece) for piece in pieces], rotate
        self.mates = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        self.border = {self.place(point): label for point, label in (border or {}).items()}

    def place(self, point):
        return _key((point - self.middle) / self.unit)

    def faces(self, piece):
        return {piece[turn:] + piece[:turn] for turn in range(len(piece) if self.rotate else 1)}

    def solutions(self):
        def extend(cell, left, wanted, shown):
            if cell == len(self.cells):
                yield frozenset(shown)
                return
            spots = [(_key(centre), _key(middle)) for centre, middle in self.cells[cell]]
            for piece in left:
                for face in self.faces(piece) if len(piece) == len(spots) else ():
                    placed = list(zip(spots, face, strict=True))
                    if all(wanted.get(middle, label) == label for (_, middle), label in placed):
                        mates = {middle: self.mates.get(label, label) for (_, middle), label in placed}
                        yield from extend(cell + 1, left - Counter([piece]), wanted | mates, shown + placed)

        return set(extend(0, Counter(min(self.faces(piece)) for piece in self.pieces), self.border, []))

    def keeps_pieces(self, move):
        """Whether a turn maps the pieces, laid at random whether they match or not, to the same pieces."""
        chance = random.Random(0)
        for _ in range(30):
            pieces = sorted(self.pieces, key=lambda piece: (len(piece), chance.random()))
            spots = [(_key(centre), _key(middle)) for cell in sorted(self.cells, key=len) for centre, middle in cell]
            shown = dict(zip(map(move.get, spots), (label for piece in pieces for label in piece), strict=True))
            faces = [tuple(shown[_key(centre), _key(middle)] for centre, middle in cell) for cell in self.cells]
            if sorted(faces) != sorted(pieces):
                return False
        return True

    def orbits(self, solutions):
        """Count them under the turns that map all solutions to solutions, and the pieces to themselves."""
        exact = {(_key(centre), _key(middle)): (centre, middle) for cell in self.cells for centre, middle in cell}
        moves = []
        for step in range(24):
            turn = cmath.exp(2j * cmath.pi * step / 24)
            move = {spot: (_key(centre * turn), _key(middle * turn)) for spot, (centre, middle) in exact.items()}
            images = (frozenset((move[spot], label) for spot, label in solution) for solution in solutions)
            if solutions and all(image in solutions for image in images) and (self.rotate or self.keeps_pieces(move)):
                moves.append(move)
        return len(
            {frozenset(frozenset((move[spot], label) for spot, label in one) for move in moves) for one in solutions}
        )

    def drawn(self, result):
        """Read the solutions back from the layer `spots`."""
        spots, found = result.layers["spots"], {}
        centres = [cell[0][0] for cell in self.cells]
        cells = dict(zip(result.layers["board"]["cell"], centres, strict=True))
        for row in spots.itertuples():
            ring = row.geometry.exterior.coords
            middle = (complex(*ring[0]) + complex(*ring[-2])) / 2 - complex(row.dx, row.dy)
            found.setdefault(row.solution, set()).add(((_key(cells[row.cell]), self.place(middle)), row.label))
        return [frozenset(solution) for solution in found.values()]


def twin_of(keys):
    sides = sides_of(keys["board"])
    middles = sides.board.vertices[sides.ends[sides.border]].mean(axis=1) @ [1, 1j]
    border = keys["border"] and dict(zip(middles.tolist(), keys["border"], strict=True))
    return Twin(sides.board.polygons, keys["pieces"], border, keys["pairs"], keys["rotate"])
