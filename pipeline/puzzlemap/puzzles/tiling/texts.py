"""What a tiling says in words: its headline, its question, and its text files."""

from typing import Any

import numpy as np

from puzzlemap.puzzles.common.wording import counted
from puzzlemap.puzzles.tiling.answers import Answers
from puzzlemap.puzzles.tiling.given import board_places
from puzzlemap.puzzles.tiling.puzzle import Tiling


def headline(puzzle: Tiling, summary: dict[str, Any]) -> str:
    solutions, orbits, complete = summary["solutions"], summary["orbits"], summary["complete"]
    if not solutions:
        return f"There is no solution. {summary['reason']}" if complete else str(summary["reason"])
    if not complete:
        return f"The search stopped at {counted(solutions, 'solution')}; there may be more."
    if puzzle.spec.design and puzzle.given:
        return f"With {counted(len(puzzle.given), 'piece')} given, exactly one solution remains."
    found = f"There {'is' if solutions == 1 else 'are'} {counted(solutions, 'solution')}"
    if puzzle.choices:
        counts, missing = summary["by_blocked"], len(puzzle.choices) - len(summary["by_blocked"])
        fewest, most = min(counts, key=counts.get), max(counts, key=counts.get)
        least = f"none, for {missing:,} of them," if missing else f"{counts[fewest]:,} with {fewest} bare"
        combinations = counted(len(puzzle.choices), "combination")
        if not missing and counts[fewest] == counts[most]:
            return f"{found} over {combinations} of bare cells: {counts[most]:,} for each."
        return f"{found} over {combinations} of bare cells: from {least} to {counts[most]:,} with {most} bare."
    if orbits is not None and orbits < solutions:
        return f"{found}, or {orbits:,} if those that the board's symmetries turn into each other count as one."
    return f"{found}."


def question(puzzle: Tiling) -> str:
    pieces = puzzle.pieces
    task = "Cover the rest of the board" if puzzle.given else "Cover the board"
    if puzzle.choices:
        task = f"Choose cells to leave bare, such as {puzzle.choice_name(puzzle.choices[0])}. Cover all the others"
    elif puzzle.blocked:
        task = "Cover the light cells"
    use = "Use each piece once."
    if any((piece.least, piece.most) != (1, 1) for piece in pieces):
        use = "The number under a piece says how often to use it."
    if all((piece.least, piece.most) == (0, None) for piece in pieces):
        use = "Use each piece as often as you like."
    moves = {
        (True, True): "You may turn the pieces round and flip them over.",
        (True, False): "You may turn the pieces round, but not flip them over.",
        (False, True): "You may flip the pieces over from left to right, but not turn them round.",
        (False, False): "Do not turn the pieces round or flip them over.",
    }
    rule = moves[any(piece.rotate for piece in pieces), any(piece.flip for piece in pieces)]
    for key, verb in (("rotate", "turn"), ("flip", "flip")):
        if 0 < len(held := [piece.name for piece in pieces if not getattr(piece, key)]) < len(pieces):
            rule += f" Do not {verb} {', '.join(held)}."
    return f"{task} with the pieces, with no gaps and no overlaps. {use} {rule}"


def _picture(puzzle: Tiling, line: str) -> str:
    """Lay a solution's line out in the board's rows. Each name is followed by a space."""
    names = line.split(" ") if puzzle.separator else list(line)
    places, width = board_places(puzzle.board, puzzle.lattice), max(map(len, puzzle.names)) + 1
    # Hexagons stand two columns apart, so that a shifted row starts with half a cell of spaces.
    halves = 1 if puzzle.board.grid == "hex" and puzzle.lattice and puzzle.lattice.cells is not None else 2
    width += width % 2 if halves == 1 else 0
    rows = [""] * (places[:, 0].max() + 1)
    for cell in np.lexsort(places.T[::-1]):
        row, column = places[cell]
        rows[row] = rows[row].ljust(column * halves * width // 2) + names[cell].ljust(width)
    return "".join(f"{row}\n" for row in rows)


def files(puzzle: Tiling, answers: Answers, summary: dict[str, Any]) -> dict[str, str]:
    """Return the drawn solutions, and the Benchmarks Game's report: the count, the first and the last."""
    lines = sorted(map(puzzle.line, answers.solutions))
    pictures = [_picture(puzzle, summary[end]) + "\n" for end in ("first", "last") if summary[end]]
    return {
        "solutions.txt": "".join(f"{line}\n" for line in lines),
        "report.txt": f"{summary['solutions']} solutions found\n\n{''.join(pictures)}",
    }
