"""Stacks strips of content on sheets. A strip is drawn only when its sheet is printed, so trying a layout is cheap."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from puzzlemap.publish.paper.canvas import Canvas
from puzzlemap.publish.paper.legend import Keys, legend


@dataclass(frozen=True)
class Strip:
    """A band across the page that is never split. `draw` takes the y of its top."""

    height: float
    draw: Callable[[Canvas, float], None]
    above: float = 0
    """The space before it, dropped at the top of a sheet."""
    keys: Keys = ()
    shows: tuple[tuple[str, int], ...] = ()
    """How many it shows of what, such as (("answers", 6),)."""


@dataclass
class Sheet:
    """The strips on one side of paper."""

    height: float
    strips: list[tuple[float, Strip]] = field(default_factory=list)
    used: float = 0
    keys: Keys = ()
    frames: int = 0
    """Those that count toward `per_page`."""

    def draw(self, canvas: Canvas, top: float, width: float) -> None:
        """Draw the strips, and the legend under the last one that needs it."""
        last = max((number for number, (_, strip) in enumerate(self.strips) if strip.keys), default=None)
        for number, (y, strip) in enumerate(self.strips):
            strip.draw(canvas, top + y)
            if number == last:
                entries = legend(self.keys, width)
                canvas.stamp(entries.canvas, (0, top + y + strip.height))
                top += entries.height


class OutOfSheetsError(Exception):
    """The flow has filled all the sheets that it may."""


class Flow:
    """Sheets being filled. The first may be shorter than the rest, for its larger title."""

    def __init__(self, width: float, first_height: float, height: float, most: int, *, legends: bool = True) -> None:
        self.width, self.height, self.most, self.legends = width, height, most, legends
        self.sheets = [Sheet(first_height)]
        self.shown: Counter[str] = Counter()
        self.short_sheets = 0
        """Sheets that had no room for `per_page` frames."""
        self._held: list[Strip] = []

    @property
    def sheet(self) -> Sheet:
        return self.sheets[-1]

    def room(self, keys: Keys = (), above: float = 0) -> float:
        """Return the height left for a strip with these keys and this space above."""
        waiting = [(strip.above, strip.height) for strip in self._held] + [(above, 0)]
        dropped = 0 if self.sheet.strips else waiting[0][0]
        taken = self.sheet.used + sum(map(sum, waiting)) - dropped
        return self.sheet.height - taken - self.legend_height(self._merged(keys))

    def legend_height(self, keys: Keys) -> float:
        return legend(keys, self.width).height if keys and self.legends else 0

    def turn(self) -> None:
        """Start a new sheet, unless this one is still empty."""
        if self.sheet.strips:
            if len(self.sheets) >= self.most:
                raise OutOfSheetsError
            self.sheets.append(Sheet(self.height))

    def hold(self, strip: Strip) -> None:
        """Keep a heading back, to go on the same sheet as what follows it."""
        if sum(held.above + held.height for held in self._held) > self.height / 4:
            self.flush()
        self._held.append(strip)

    def flush(self) -> None:
        """Set the headings that nothing followed."""
        if self._held:
            self.add(self._held.pop())

    def add(self, strip: Strip) -> None:
        if strip.height > self.room(strip.keys, strip.above) + 1e-6:
            self.turn()
        sheet = self.sheet
        for each in [*self._held, strip]:
            top = sheet.used + (each.above if sheet.strips else 0)
            sheet.strips.append((top, each))
            sheet.used = top + each.height
            self.shown.update(dict(each.shows))
        sheet.keys = self._merged(strip.keys)
        self._held = []

    def _merged(self, keys: Keys) -> Keys:
        if not self.legends or not keys or keys is self.sheet.keys:
            return self.sheet.keys
        return tuple({key.text: key for key in self.sheet.keys + keys}.values()) if self.sheet.keys else keys


@dataclass(frozen=True)
class Zoom:
    """How much larger than they asked to be the maps and the frames of a page are drawn."""

    maps: float = 1
    frames: float = 1


class Pourable(Protocol):
    """A block, measured and ready to lay out."""

    noun: str
    total: int

    def pour(self, flow: Flow, zoom: Zoom) -> None:
        """Add the block's strips to the flow."""
