"""Reading a sequence of twists as cubers type it: R U2 (R' F)3 [R, U] [F: R U]  // and a comment."""

import re
from dataclasses import dataclass, field

from puzzlemap.errors import InputError
from puzzlemap.limits import require_at_most
from puzzlemap.puzzles.twisty import limits
from puzzlemap.puzzles.twisty.laminate import Twist
from puzzlemap.puzzles.twisty.notation import Notation

_PRIMES = str.maketrans(dict.fromkeys("’‘′´`ʼ", "'") | {"²": "2"})
_TOKEN = re.compile(r"[(\[:,]|[)\]](?:[*^]?[0-9]{1,9})?'?(?:[x×][0-9]+)?|[^\s()\[\]:,;]+")
_BOX_WORD = re.compile(r"[\d-]*[A-Za-z][wv]?(?:_[A-Z]+)?\d*'?")
_CLOSER = {"(": ")", "[": "]"}


@dataclass
class _Bracket:
    opener: str
    twists: list[Twist] = field(default_factory=list)
    split: tuple[str, int] | None = None
    """The comma of a commutator or the colon of a conjugate, and how many twists stand before it."""


def read_twists(text: str, notation: Notation) -> list[Twist]:
    """Return the twists that `text` makes, with its brackets written out."""
    stack, held = [_Bracket("")], 0
    for token in _TOKEN.findall(re.sub(r"//.*", "", text).translate(_PRIMES)):
        inner = stack[-1]
        if token in _CLOSER:
            stack.append(_Bracket(token))
        elif token in ",:":
            if inner.opener == "[" and not inner.split:
                inner.split = token, len(inner.twists)
            elif inner.opener == "[" or token == ":":
                raise InputError(f'"{token}" is out of place. Write a commutator as [R, U], a conjugate as [R: U].')
        elif token[0] in ")]":
            if _CLOSER.get(inner.opener) != token[0]:
                raise InputError(f'"{token[0]}" closes no bracket. Remove it, or add the one that opens.')
            twists = _written_out(stack.pop(), token, notation)
            stack[-1].twists += twists
            held += len(twists) - len(inner.twists)
        else:
            twists = [twist for word in _words(token, notation) if (twist := notation.read(word)).element]
            inner.twists += twists
            held += len(twists)
        _require_few(held)
    if len(stack) > 1:
        raise InputError(f'"{stack[-1].opener}" is never closed. Add "{_CLOSER[stack[-1].opener]}".')
    return stack[0].twists


def _words(token: str, notation: Notation) -> list[str]:
    """Split a box's twists that are run together, as in RUR'U'."""
    _require_few(len(token) // 4)
    words = _BOX_WORD.findall(token) if notation.is_box and re.search("[A-Za-z]", token[:10]) else []
    known = "".join(words) == token and all(re.match(r"[\d-]*[RLUDFBMESXYZrludfbxyz]", word) for word in words)
    return words if known else [token]


def _written_out(bracket: _Bracket, closer: str, notation: Notation) -> list[Twist]:
    if re.search("[x×]", closer):
        raise InputError(
            f'"{closer}" could be a repeat or a turn. Write a repeat as (R U)6, and a space before a turn.'
        )
    twists, undone = bracket.twists, notation.puzzle.undone
    if bracket.split:
        mark, at = bracket.split
        twists = twists + undone(twists[:at]) + (undone(twists[at:]) if mark == "," else [])
    times = int(closer.strip(")]*^'") or 1)
    _require_few(len(twists) * times)
    return (undone(twists) if closer.endswith("'") else twists) * times


def _require_few(twists: int) -> None:
    require_at_most(twists, limits.TYPED_MOVES, "moves", "A few hundred mix any puzzle.")
