"""The three embedded typefaces: measuring, wrapping and outlining text. Widths are in millimetres."""

import atexit
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path as FilePath
from shutil import rmtree
from tempfile import mkdtemp
from typing import Literal

import matplotlib
import numpy as np
from fontTools import subset
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

MM_PER_PT = 25.4 / 72
CAP_HEIGHT = 0.73  # of the em
MISSING = "□"

_EVERYDAY = frozenset(map(chr, range(256))) | frozenset("–—‘’“”…′−→↔↻")

Face = Literal["Sans", "Sans-Bold", "SansMono"]


@dataclass(frozen=True)
class Font:
    """A face of DejaVu, which comes with matplotlib, at a size in points."""

    size: float
    face: Face = "Sans"

    @property
    def cap(self) -> float:
        """The height of a capital."""
        return self.size * MM_PER_PT * CAP_HEIGHT

    @property
    def leading(self) -> float:
        """The distance from one line to the next."""
        return self.size * MM_PER_PT * 1.36

    def sized(self, size: float) -> "Font":
        return replace(self, size=size)

    def width(self, text: str) -> float:
        return _ems(text, self.face) * self.size * MM_PER_PT

    def shrunk(self, text: str, width: float, least: float) -> "Font":
        """Return this font, made smaller until the text fits the width or the size is `least`."""
        full = self.width(text)
        return self if full <= width else self.sized(max(least, 0.999 * self.size * width / full))

    def wrap(self, text: str, width: float, most: int | None = None) -> list[str]:
        """Break text into lines no wider than `width`. Past `most` lines, an ellipsis stands for the rest."""
        lines = [line for paragraph in text.splitlines() or [""] for line in self._wrap(paragraph, width)]
        if most is None or len(lines) <= most:
            return lines
        last = lines[most - 1]
        while last and self.width(last + "…") > width:
            last = last[:-1]
        return [*lines[: most - 1], last + "…"]

    def _wrap(self, paragraph: str, width: float) -> list[str]:
        width += 1e-6
        if self.width(paragraph) <= width:
            return [paragraph]
        lines, used = [""], 0.0
        for word in re.findall(r"[ \t]*[^ \t]+", paragraph):
            for piece in self._pieces(word, width):
                if lines[-1] and used + self.width(piece) > width:
                    lines.append("")
                    piece, used = piece.lstrip(), 0.0
                lines[-1] += piece
                used += self.width(piece)
        return lines

    def _pieces(self, word: str, width: float) -> list[str]:
        """Split a word that no line can hold: after its commas, as in a long number, or else anywhere."""
        if self.width(word.lstrip()) <= width:
            return [word]
        groups = re.split(r"(?<=,)", word)
        return [piece for group in groups for piece in ([group] if self.width(group) <= width else group)]


def lacking(text: str, face: Face) -> set[str]:
    """Return the visible characters of the text that the face cannot draw."""
    return {letter for letter in _plain(text) if ord(letter) not in _characters(face)}


def printable(text: str, face: Face) -> str:
    """Return the text with a box for each character that the face lacks."""
    return "".join(letter if ord(letter) in _characters(face) else MISSING for letter in _plain(text))


def properties(text: str, font: Font) -> FontProperties:
    """Return the font as matplotlib takes it, for drawing this text."""
    return _properties(font, _EVERYDAY.issuperset(text))


@lru_cache(maxsize=1024)
def outline(text: str, font: Font) -> Path:
    """Return the shapes of the letters, from the left end of their baseline, with y down."""
    text = printable(text, font.face)
    vertices, codes = text_to_path.get_text_path(properties(text, font), text, ismath=False)
    scale = font.size * MM_PER_PT / text_to_path.FONT_SCALE
    return Path(np.reshape(vertices, (-1, 2)) * (scale, -scale), np.asarray(codes, dtype=np.uint8))


def _plain(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text))


def _file(face: Face) -> FilePath:
    return FilePath(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVu{face}.ttf")


@lru_cache(maxsize=256)
def _properties(font: Font, everyday: bool) -> FontProperties:
    return FontProperties(fname=(_everyday_file if everyday else _file)(font.face), size=font.size)


@cache
def _everyday_file(face: Face) -> FilePath:
    """Cut a face down, once, to the characters that most text uses.

    Embedding a whole face takes longer than drawing a page, and every PDF would pay for it again.
    """
    options = subset.Options(layout_features=["kern"], hinting=False, glyph_names=True)
    options.drop_tables += ["FFTM", "MATH"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=map(ord, _EVERYDAY))
    with subset.load_font(_file(face), options) as typeface:
        cutter.subset(typeface)
        typeface.save(path := _folder() / _file(face).name)
    return path


@cache
def _folder() -> FilePath:
    """Return one folder for all faces: a PDF holds its fonts in the order of their paths."""
    folder = FilePath(mkdtemp(prefix="puzzlemap-"))
    atexit.register(rmtree, folder, ignore_errors=True)
    return folder


@cache
def _typeface(face: Face) -> FT2Font:
    typeface = FT2Font(str(_file(face)))
    typeface.set_size(100, 72)
    return typeface


@cache
def _characters(face: Face) -> frozenset[int]:
    return frozenset(_typeface(face).get_charmap())


@cache
def _advance(letter: str, face: Face) -> float:
    return float(_typeface(face).load_char(ord(letter)).linearHoriAdvance) / 65536 / 100


@lru_cache(maxsize=8192)
def _ems(text: str, face: Face) -> float:
    return sum(_advance(letter, face) for letter in printable(text, face))
