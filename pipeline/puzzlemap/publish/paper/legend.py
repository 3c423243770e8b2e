"""The legend of a page: a sample and a few words for each category that appears on it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from math import ceil
from statistics import median

import numpy as np
from matplotlib.path import Path

from puzzlemap.publish.paper.canvas import MUTED, Canvas, Pen
from puzzlemap.publish.paper.fonts import Font

_FONT = Font(7.5)
_LINE = 5.0
_ABOVE = 3.0
_APART = 4.0
_MOST_LINES = 5
_MOST_STEPS = 12  # a longer ramp is drawn as one bar
_BAR = 48.0


@dataclass(frozen=True)
class Key:
    """One entry. `dimension` is 0 for points, 1 for lines and 2 for polygons; `ramp` names the ramp it is a step of."""

    text: str
    pen: Pen
    dimension: int
    ramp: str | None = None


Keys = tuple[Key, ...]


@dataclass(frozen=True)
class Legend:
    """Entries set in lines, ready to stamp."""

    canvas: Canvas
    height: float


@lru_cache(maxsize=64)
def legend(keys: Keys, width: float) -> Legend:
    entries = _entries(keys, width)
    # Entries that need more than a line stand in columns, and a long one spans several.
    column = 0.001
    if sum(length + _APART for _, length in entries) > width + _APART:
        lengths = [length + _APART for _, length in entries]
        column = max(length for length in lengths if length < 2 * median(lengths))
    canvas = Canvas()
    x, line = 0.0, 0
    for number, (entry, length) in enumerate(entries):
        more = f"+ {len(entries) - number:,}"
        last = line == _MOST_LINES - 1
        if x and x + length > width - last * (_FONT.width(more) + column):
            if last:
                canvas.text([more], x, _ABOVE + (line + 0.5) * _LINE - _FONT.leading / 2, _FONT, MUTED)
                break
            x, line = 0, line + 1
        canvas.stamp(entry, (x, _ABOVE + (line + 0.5) * _LINE))
        x += ceil((length + _APART) / column - 1e-9) * column
    return Legend(canvas, _ABOVE + (line + 1) * _LINE if keys else 0)


def _entries(keys: Keys, width: float) -> list[tuple[Canvas, float]]:
    entries = []
    for ramp, group in groupby(keys, lambda key: key.ramp):
        steps = list(group)
        entries += [_bar(steps)] if ramp and len(steps) > _MOST_STEPS else [_entry(key, width) for key in steps]
    return entries


def _entry(key: Key, width: float) -> tuple[Canvas, float]:
    canvas = Canvas()
    pen = replace(key.pen, width=min(key.pen.width, 0.8 if key.dimension == 1 else 0.25))
    sample = (2.8, 7.0, 5.0)[key.dimension]
    if key.dimension == 2:
        canvas.box((0, -1.8, sample, 1.8), pen)
    elif key.dimension == 1:
        canvas.shape(Path([(0, 0), (sample, 0)], [Path.MOVETO, Path.LINETO]), replace(pen, width=max(pen.width, 0.4)))
    else:
        canvas.shape(Path.circle(radius=sample / 2), pen, np.array([(sample / 2, 0)]))
    [text] = _FONT.wrap(key.text, width - 20, most=1)
    canvas.text([text], sample + 1.4, -_FONT.leading / 2, _FONT)
    return canvas, sample + 1.4 + _FONT.width(text)


def _bar(steps: list[Key]) -> tuple[Canvas, float]:
    canvas = Canvas()
    first, last = (_FONT.wrap(key.text, 30, most=1) for key in (steps[0], steps[-1]))
    start, step = _FONT.width(first[0]) + 1.4, _BAR / len(steps)
    for number, key in enumerate(steps):
        pen = Pen(fill=key.pen.fill or key.pen.stroke, hatch=key.pen.hatch)
        canvas.box((start + number * step, -1.8, start + _BAR, 1.8), pen)
    canvas.text(first, 0, -_FONT.leading / 2, _FONT)
    canvas.text(last, start + _BAR + 1.4, -_FONT.leading / 2, _FONT)
    return canvas, start + _BAR + 1.4 + _FONT.width(last[0])
