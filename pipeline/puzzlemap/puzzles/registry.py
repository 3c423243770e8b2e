"""The kinds of puzzle. A new kind is a folder beside this file and a line in `KINDS`."""

from importlib import import_module

from puzzlemap.puzzles.common.spec import PuzzleSpec

KINDS = {
    "figures": "FiguresSpec",
    "tiling": "TilingSpec",
    "matching": "MatchingSpec",
    "quadratis": "QuadratisSpec",
    "twisty": "TwistySpec",
}


def spec_class(kind: str) -> type[PuzzleSpec]:
    """Return the spec of a kind, importing only that kind."""
    spec: type[PuzzleSpec] = getattr(import_module(f"puzzlemap.puzzles.{kind}.spec"), KINDS[kind])
    return spec
