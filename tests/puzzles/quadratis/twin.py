"""Quadratis in plain Python, sharing no code with the package."""

from collections import Counter
from itertools import permutations

from hypothesis import strategies as st


def squares_of(rows):
    return {(r, c): color for r, row in enumerate(rows) for c, color in enumerate(row) if color != "."}


def following(rows, down, across, *, jump=False):
    """The next square that way: the neighbour, or else the far end of the run (or the line) behind."""
    number = {place: square for square, place in enumerate(squares_of(rows))}
    reach = range(1, 20) if jump else [1]

    def onward(place, sign):
        ahead = ((place[0] + sign * down * k, place[1] + sign * across * k) for k in reach)
        return next((other for other in ahead if other in number), None)

    def wrapped(place):
        while behind := onward(place, -1):
            place = behind
        return place

    return [number[onward(place, 1) or wrapped(place)] for place in number]


class Twin:
    def __init__(self, rows, pasting="standard"):
        self.home = tuple(squares_of(rows).values())
        if isinstance(pasting, str):
            pasting = [following(rows, *step, jump=pasting == "across") for step in ((0, 1), (-1, 0))]
        self.right, self.up = pasting
        self.squares = range(len(self.home))
        self.toward = {"R": self.right, "U": self.up}
        self.toward |= {back: [self.toward[way].index(s) for s in self.squares] for way, back in ("RL", "UD")}

    def push(self, position, moves):
        for move in moves.split():
            toward, first, after = self.toward[move[0]], int(move[1:]), list(position)
            square = first
            while True:
                after[toward[square]] = position[square]
                if (square := toward[square]) == first:
                    break
            position = tuple(after)
        return position

    def neighbours(self, position):
        return {self.push(position, f"{way}{square}") for way in "RLUD" for square in self.squares} - {position}

    def distances(self, start, neighbours=None):
        distance, queue = {start: 0}, [start]
        for position in queue:
            for other in (neighbours or self.neighbours)(position):
                if other not in distance:
                    distance[other] = distance[position] + 1
                    queue.append(other)
        return distance

    def topology(self):
        """Glue the four corners of every square, and count what is left."""
        corners, parts = [{(s, corner)} for s in self.squares for corner in range(4)], [{s} for s in self.squares]

        def glue(classes, a, b):
            merged = [members for members in classes if a in members or b in members]
            classes[:] = [members for members in classes if members not in merged] + [set().union(*merged)]

        for s in self.squares:  # corners: 0 lower left, 1 lower right, 2 upper left, 3 upper right
            for other, pairs in ((self.right[s], ((1, 0), (3, 2))), (self.up[s], ((2, 0), (3, 1)))):
                glue(parts, s, other)
                for own, theirs in pairs:
                    glue(corners, (s, own), (other, theirs))
        euler = len(corners) - 2 * len(self.home) + len(self.home)
        cones = Counter(str(90 * len(vertex)) for vertex in corners if len(vertex) > 4)
        return {"genus": (2 * len(parts) - euler) // 2, "surfaces": len(parts), "cone_points": dict(cones)}

    def summary(self):
        graph = {position: self.neighbours(position) for position in set(permutations(self.home))}
        space = self.distances(self.home, graph.get)
        unseen, sizes = set(graph), Counter()
        while unseen:
            component = self.distances(unseen.pop(), graph.get)
            sizes[str(len(component))] += 1
            unseen -= set(component)
        depths = Counter(space.values())
        return {
            "squares": len(self.home),
            "colorings": len(graph),
            "states": len(space),
            "edges": sum(len(graph[position]) for position in space) // 2,
            "depths": [depths[depth] for depth in range(len(depths))],
            "diameter": max(max(self.distances(position, graph.get).values()) for position in space),
            "components": sizes.total(),
            "component_sizes": dict(sizes),
            **self.topology(),
        }


def cycle_notation(permutation):
    seen, text = set(), ""
    for square in range(len(permutation)):
        cycle = []
        while square not in seen:
            seen.add(square)
            cycle.append(str(square))
            square = permutation[square]
        text += f"({' '.join(cycle)})" if cycle else ""
    return text


@st.composite
def boards(draw, most=6):
    """The keys of a small puzzle of any shape and pasting, with its twin."""
    count = draw(st.sampled_from(range(most, 0, -1)))
    places = draw(st.permutations([(r, c) for r in range(3) for c in range(4)]))[:count]
    colors = dict(zip(places, draw(st.permutations("abcabcdef")), strict=False))
    rows = ["".join(colors.get((r, c), ".") for c in range(4)) for r in range(3)]
    pasting = draw(st.sampled_from(["standard", "across", "custom"]))
    if pasting != "custom":
        return {"home": rows, "pasting": pasting}, Twin(rows, pasting)
    right, up = (draw(st.permutations(range(count))) for _ in "ru")
    return {"home": rows, "pasting": {"right": cycle_notation(right), "up": cycle_notation(up)}}, Twin(
        rows, (right, up)
    )
