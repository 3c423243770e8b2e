"""The name of each twist, after Singmaster: depth, face, then how far.

    R  R2  R'      the layer at face R, turned clockwise as seen from there
    2R  Rw  2-3Rw  the second layer; the outer two; the second to the third
    Rv             the whole puzzle
    R_FDO          any other twist, by where it takes the first faces that tell the layer's twists apart

A box of three lines also has the slices M, E and S and the turns x, y and z, and counts in quarter turns.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlemap.errors import InputError, suggestion
from puzzlemap.puzzles.twisty.laminate import Laminate, Twist, layer_keepers

_NUMBER = "[0-9]{1,4}"
_SLICES = {"M": "L", "E": "D", "S": "F"}
_TURNS = {"x": "R", "y": "U", "z": "F"}


@dataclass(frozen=True)
class _Hold:
    """The twists of one face: `steps[k]` turns it by k of `period`, and the others go by name."""

    layers: tuple[int, ...]
    color: str | None
    period: int
    steps: dict[int, int]
    base: list[int]
    others: dict[str, int]

    @cached_property
    def endings(self) -> dict[int, str]:
        endings = {element: f"_{images}" for images, element in self.others.items()}
        for step, element in self.steps.items():
            amount = min(step, self.period - step)
            endings[element] = f"{amount if amount != 1 else ''}{chr(39) * (amount != step)}"
        return endings


class Notation:
    def __init__(self, puzzle: Laminate) -> None:
        self.puzzle = puzzle
        self.is_box = len(puzzle.shapes) == 3 and list(puzzle.faces) == list("RLUDFB")
        self._number = {name: layer for layer, name in enumerate(puzzle.layers)}
        self._keepers = layer_keepers(puzzle.grips, puzzle.axis_of)
        self._holds = {as_word(name): self._hold(name) for name in puzzle.faces}
        faces = "|".join(map(re.escape, sorted(self._holds, key=len, reverse=True)))
        self._word = re.compile(rf"(?:({_NUMBER})-)?({_NUMBER})??({faces})([wv]?)(?:_(\w+?))?({_NUMBER})?('?)")

    def name(self, twist: Twist) -> str:
        stem, hold = self._stem(twist.layers)
        return stem + hold.endings[twist.element]

    @cached_property
    def layer_names(self) -> list[str]:
        return [self._stem((layer,))[0] if self.is_box else name for layer, name in enumerate(self.puzzle.layers)]

    def spin(self, twist: Twist) -> tuple[int, bool] | None:
        """For a turn of a solid, return the color that it turns about and whether it is named as clockwise."""
        hold = self._stem(twist.layers)[1]
        for step, element in hold.steps.items():
            if element == twist.element and self.puzzle.is_solid and hold.color:
                return self.puzzle.colors.index(hold.color), 2 * step <= hold.period
        return None

    def images(self, twist: Twist) -> dict[str, str]:
        """For a twist that is named by them, return where it takes the faces that tell it from the others."""
        hold, names = self._stem(twist.layers)[1], self.puzzle.colors + self.puzzle.layers
        if twist.element in hold.steps.values():
            return {}
        return {names[point]: names[self.puzzle.grips.points[twist.element, point]] for point in hold.base}

    @cached_property
    def twists(self) -> dict[str, Twist]:
        """Every single-layer twist by name: the outer layers first, face by face."""
        names = {}
        for depth in range(max(len(hold.layers) for hold in self._holds.values())):
            for hold in self._holds.values():
                for layer in hold.layers[depth : depth + 1]:
                    stem, nearest = self._stem((layer,))
                    if nearest is hold:
                        for element in [*hold.steps.values(), *hold.others.values()]:
                            names[stem + hold.endings[element]] = Twist((layer,), element)
        if len(names) < self.puzzle.twist_count:
            raise InputError("Two twists would have the same name. Name layers and colors with letters alone.")
        return names

    def read(self, word: str) -> Twist:
        """Return the twist that one word names. On a box that may be the identity, as for R4."""
        if word in self.twists:
            return self.twists[word]
        found = self._word.fullmatch(self._spelled_out(word))
        if not found:
            raise self._unknown(word)
        first, last, face, width, images, amount, prime = found.groups()
        hold = self._holds[face]
        stop = len(hold.layers) if width == "v" else int(last or (2 if width else 1))
        start = int(first or (1 if width else stop))
        if width == "v" and last:
            raise self._unknown(word)
        if not 1 <= start <= stop <= len(hold.layers):
            raise InputError(f'"{word}" reaches past the layers of {face}, which are 1 to {len(hold.layers)}.')
        layers = hold.layers[start - 1 : stop]
        if width == "v":
            layers = self.puzzle.axis_layers(hold.layers[0])
        times = int(amount or 1) * (-1 if prime else 1)
        if images in hold.others:
            powers = self.puzzle.grips.powers(hold.others[images])
            element = powers[times % len(powers)]
        elif images or not hold.steps:
            raise self._unknown(word)
        elif (step := times % hold.period) and step not in hold.steps:
            raise InputError(f'"{word}" is a quarter turn, but this puzzle has only half turns there, such as {face}2.')
        else:
            element = hold.steps.get(step, 0)
        twist = Twist(tuple(sorted(layers)), element)
        if not element and not self.is_box:
            raise InputError(f'"{word}" goes all the way round, and so does nothing. Leave out its number.')
        return twist

    def _spelled_out(self, word: str) -> str:
        """Replace the letters that stand for a face and a depth."""
        if not self.is_box:
            return as_word(word) if word in self.puzzle.faces else word
        if (letter := word[:1].lower()) in _TURNS:
            return f"{_TURNS[letter]}v{word[1:]}"
        if word[:1] in _SLICES:
            face = _SLICES[word[0]]
            layers = len(self._holds[face].layers)
            if layers % 2 == 0:
                raise InputError(
                    f'"{word}" turns a middle layer, but {layers} layers have none. Count from a face: 2R.'
                )
            return f"{layers // 2 + 1}{face}{word[1:]}"
        return re.sub(r"^([\d-]*)([rludfb])w?", lambda wide: f"{wide[1]}{wide[2].upper()}w", word)

    def _unknown(self, word: str) -> InputError:
        if self.twists:
            return InputError(f'"{word[:40]}" is not a twist. {suggestion(word, self.twists)}')
        return InputError(f'"{word[:40]}" is not a twist: this puzzle has none. Try "reflections: true".')

    def _stem(self, layers: tuple[int, ...]) -> tuple[str, _Hold]:
        """Name these layers from the nearest face."""
        if layers not in self._stems:
            choices = [
                (sorted(hold.layers.index(layer) + 1 for layer in layers), face)
                for face, hold in self._holds.items()
                if set(layers) <= set(hold.layers)
            ]
            # Several layers of a spelled-out axis can only be all of them.
            choices = choices or [([1], face) for face, hold in self._holds.items() if layers[0] in hold.layers]
            depths, face = min(choices, key=lambda choice: choice[0])
            first, last, size = depths[0], depths[-1], len(self.puzzle.axis_layers(layers[0]))
            if len(layers) == size > 1:
                stem = {side: turn for turn, side in _TURNS.items()}[face] if self.is_box else f"{face}v"
            elif first < last:
                stem = f"{f'{first}-{last}' if first > 1 else last if last > 2 else ''}{face}w"
            elif self.is_box and 2 * first - 1 == size > 1:
                stem = {"R": "M", "U": "E", "F": "S"}[face]
                face = _SLICES[stem]
            else:
                stem = f"{first if first > 1 else ''}{face}"
            self._stems[layers] = stem, self._holds[face]
        return self._stems[layers]

    @cached_property
    def _stems(self) -> dict[tuple[int, ...], tuple[str, _Hold]]:
        return {}

    def _hold(self, face: str) -> _Hold:
        puzzle, grips = self.puzzle, self.puzzle.grips
        layers = tuple(self._number[name] for name in puzzle.faces[face].layers)
        axis = puzzle.axis_of[layers[0]]
        base = grips.base(self._keepers[axis])
        elements = sorted(
            np.flatnonzero(puzzle.subgroups[axis])[1:].tolist(), key=lambda g: grips.points[g, base].tolist()
        )
        turns = self._clockwise(puzzle.faces[face].color, elements)
        if turns is None:
            period, steps = self._cyclic([g for g in elements if not grips.mirrored[g]] or elements)
        else:
            period = 4 if self.is_box else len(turns) + 1
            steps = dict(sorted((round(share * period), element) for element, share in turns.items()))
        words = [as_word(name) for name in puzzle.colors + puzzle.layers]
        joint = "_" * any(len(words[point]) > 1 for point in np.unique(grips.points[self._keepers[axis]][:, base]))
        plain = set(steps.values())
        others = {joint.join(words[point] for point in grips.points[g, base]): g for g in elements if g not in plain}
        return _Hold(layers, puzzle.faces[face].color, period, steps, base, others)

    def _clockwise(self, color: str | None, elements: list[int]) -> dict[int, float] | None:
        """Return the share of a full turn for each element that turns about this color; None outside 3D."""
        if not self.puzzle.is_solid or color is None:
            return None
        normals, grips, facing = self.puzzle.normals, self.puzzle.grips, self.puzzle.colors.index(color)
        across = int(np.abs(normals @ normals[facing]).argmin())
        turns = [g for g in elements if not grips.mirrored[g] and grips.colors[g, facing] == facing]
        # Follow one other normal round, in the plane of the face.
        right = np.cross(normals[across], normals[facing])
        images = normals[grips.colors[turns, across]]
        angles = np.arctan2(images @ right, images @ np.cross(normals[facing], right))
        return dict(zip(turns, (angles / (2 * np.pi) % 1).tolist(), strict=True))

    def _cyclic(self, elements: list[int]) -> tuple[int, dict[int, int]]:
        """Count these elements as the powers of the first that gives them all, if one does."""
        seen: set[int] = set()
        for element in elements:
            if element not in seen:
                powers = self.puzzle.grips.powers(element)
                if len(powers) == len(elements) + 1:
                    return len(powers), dict(enumerate(powers[1:], 1))
                seen.update(powers)
        return 1, {}


def as_word(name: str) -> str:
    """Make a user's name fit for a twist: one word, which does not end as an amount does."""
    word = re.sub(r"\W", "_", name)
    return word + "_" * word[-1].isdigit()
