"""Noticing when Numba compiles, which only a first run does."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any


class CompileClock:
    """While entered, announces compiling and adds up the time that it takes."""

    def __init__(self, announce: Callable[[], None]) -> None:
        self._announce = announce
        self._depth = 0
        self._since = self._total = 0.0
        self._listening: list[ExitStack] = []

    def seconds(self) -> float:
        return self._total + (time.monotonic() - self._since if self._depth else 0)

    def _notify(self, event: Any) -> None:
        # Numba compiles under one global lock, so these events never interleave.
        if event.is_start:
            if not self._depth:
                self._since = time.monotonic()
                self._announce()
            self._depth += 1
        elif self._depth:
            self._total += time.monotonic() - self._since if self._depth == 1 else 0
            self._depth -= 1

    def __enter__(self) -> None:
        stack = ExitStack()
        # A solver that has not imported Numba has nothing to compile, and should not pay for the import.
        if not self._listening and (events := sys.modules.get("numba.core.event")):
            methods = {"on_start": staticmethod(self._notify), "on_end": staticmethod(self._notify)}
            listener = type("Listener", (events.Listener,), methods)()
            stack.enter_context(events.install_listener("numba:compile", listener))
        self._listening.append(stack)

    def __exit__(self, *_error: object) -> None:
        self._listening.pop().close()
