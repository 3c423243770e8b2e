"""The figures that a puzzle asks for, in plain words."""

from collections.abc import Sequence

from puzzlemap.puzzles.common.wording import inflected
from puzzlemap.puzzles.figures.shapes import POLYGON_NAMES, Filter


def listing(words: Sequence[object], conjunction: str) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def _numbers(numbers: Sequence[int]) -> str:
    is_run = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    return f"{numbers[0]} to {numbers[-1]}" if is_run else listing(numbers, "or")


def class_noun(name: str, count: int = 2) -> str:
    return inflected(f"{name} polygon" if name in ("convex", "regular") else name, count)


def subject(wanted: Filter, count: int = 2) -> str:
    """Return a phrase such as "hexagons", or "polygons with 5 to 8 sides made of 4 cells"."""
    conjunction, holes = "or" if count == 1 else "and", wanted.holes and not wanted.find
    named = 0 < len(wanted.sides) <= 2 and all(sides in POLYGON_NAMES for sides in wanted.sides)
    if named and not wanted.find and not holes:
        phrase = listing([inflected(POLYGON_NAMES[sides], count) for sides in wanted.sides], conjunction)
    else:
        phrase = listing([class_noun(name, count) for name in wanted.find or ["polygon"]], conjunction)
        phrase += f" with {_numbers(wanted.sides)} sides" if wanted.sides else ""
    if wanted.cells:
        phrase += f" made of {_numbers(wanted.cells)} {inflected('cell', wanted.cells[-1])}"
    return phrase + (" (holes allowed)" if holes else "")
