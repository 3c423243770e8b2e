"""Solve geometric puzzles and map the answers. The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from puzzlemap.errors import CheckError, InputError, LimitError, OutputError, PuzzleError
from puzzlemap.release import __version__ as __version__

if TYPE_CHECKING:
    from puzzlemap.result import Result
    from puzzlemap.runner.api import plot, run, solve, write

__all__ = [
    "CheckError",
    "InputError",
    "LimitError",
    "OutputError",
    "PuzzleError",
    "Result",
    "plot",
    "run",
    "solve",
    "write",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `puzzlemap --help` does not wait for the GIS stack.
    if name not in __all__:
        raise AttributeError(f"module 'puzzlemap' has no attribute {name!r}")
    return getattr(import_module("puzzlemap.result" if name == "Result" else "puzzlemap.runner.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
