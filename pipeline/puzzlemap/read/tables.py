"""Piece lists as people save them, and as we write them: a name, then one label a side."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from pandas import DataFrame, isna

from puzzlemap import limits
from puzzlemap.errors import InputError
from puzzlemap.read.inputs import Inputs

TABLE_BYTES = 2_000_000
_SEPARATORS = "\t;,| "
_HEADER_WITHIN = 20
_NAME = re.compile(r"(piece|tile|card)?[\s_-]*(id|name|no\.?|nr\.?|number|#)|piece|tile|card")
_SIDE = r"(?:side|edge|spot|label|colou?r)"
_NUMBERED = re.compile(rf"{_SIDE}[\s_-]*(\d{{1,3}})")
_SYNONYMS = {"up": "top", "north": "top", "east": "right", "down": "bottom", "south": "bottom", "west": "left"}
_CLOCKWISE = ("top right bottom left", "right bottom left", "ne e se sw w nw", "n e s w", "t r b l", "u r d l")


class ListedPiece(NamedTuple):
    name: str
    labels: tuple[str, ...]
    place: str
    """Where the user wrote it, such as "pieces.csv, line 3"."""


class _Row(NamedTuple):
    line: int
    cells: list[str]


def text_of(value: object) -> str:
    """Return a name or label as text, with its spaces tidied."""
    whole = isinstance(value, float) and value.is_integer()
    return " ".join(unicodedata.normalize("NFC", f"{value:.0f}" if whole else str(value)).split())


def labels_of(word: str) -> tuple[str, ...]:
    """Return the labels in one string: its words if it has several, and otherwise its characters."""
    return tuple(words if len(words := word.replace(",", " ").split()) > 1 else word)


def _guarded(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula, a date or another number."""
    return text if text[:1].isalpha() or re.fullmatch(r"0|[1-9]\d{0,9}", text) else f"'{text}"


def _unguarded(text: str) -> str:
    return text[1:] if len(text) > 1 and text[0] == "'" and not text[1].isalpha() else text


def pieces_csv(pieces: Iterable[ListedPiece]) -> str:
    """Write pieces as `read_pieces` reads them."""
    rows = [[_guarded(text) for text in (piece.name, *piece.labels)] for piece in pieces]
    header = ["piece", *(f"side_{side}" for side in range(1, max(map(len, rows))))]
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows([header, *rows])
    return written.getvalue()


def _split(text: str, separator: str) -> list[_Row]:
    lines = (line.replace("\t", " ").strip() if separator == " " else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [_Row(reader.line_num, [_unguarded(text_of(cell)) for cell in cells]) for cells in reader]
    return [row for row in rows if any(row.cells)]


def _rows_of_text(text: str, sides: Collection[int]) -> list[_Row]:
    """Split at the separator that gives the most rows of a likely width, or else the most rows of several cells."""

    def likeliness(rows: list[_Row]) -> tuple[bool, int]:
        widths = [sum(map(bool, row.cells)) for row in rows]
        return 2 * sum(width > 1 for width in widths) > len(rows), sum(width >= min(sides) for width in widths)

    splits = [_split(text, separator) for separator in _SEPARATORS]
    best = max(splits[:-1], key=likeliness)
    return best if likeliness(best)[0] else splits[-1]


def _rows_of_frame(frame: DataFrame) -> list[_Row]:
    header = (
        [] if all(isinstance(name, int) for name in frame.columns) else [_Row(0, list(map(text_of, frame.columns)))]
    )
    values = enumerate(frame.astype(object).to_numpy().tolist(), 1)
    rows = [_Row(line, ["" if isna(cell) is True else text_of(cell) for cell in cells]) for line, cells in values]
    return header + [row for row in rows if any(row.cells)]


def _trimmed(rows: list[_Row]) -> list[_Row]:
    """Drop the columns that are empty throughout, and the empty cells that end a row."""
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    rows = [_Row(row.line, [cell for column, cell in enumerate(row.cells) if column in used]) for row in rows]
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    return rows


def _side_columns(header: Sequence[str]) -> list[int]:
    """Return the columns whose names say which side they are, clockwise."""
    directions = [_SYNONYMS.get(word, word) for word in (re.sub(_SIDE, "", name).strip(" _-") for name in header)]
    for names in map(str.split, _CLOCKWISE):
        if set(names) <= set(directions):
            return [directions.index(name) for name in names]
    numbered = [(int(found[1]), column) for column, name in enumerate(header) if (found := _NUMBERED.fullmatch(name))]
    return [column for _, column in sorted(numbered)]


def _without_heading(rows: list[_Row], sides: Sequence[int]) -> tuple[list[str], list[_Row]]:
    """Return the header, in lower case, if there is one, and the rows of pieces."""
    uses = Counter(cell for row in rows for cell in set(row.cells))
    for at, row in enumerate(rows[:_HEADER_WITHIN]):
        words = [cell.lower() if uses[cell] == 1 else "" for cell in row.cells]
        if len(words) > 1 and (len(_side_columns(words)) > 1 or (_NAME.fullmatch(words[0]) and _is_full(at, rows))):
            return [cell.lower() for cell in row.cells], rows[at + 1 :]

    def is_piece(row: _Row) -> bool:
        words = [len(cell) for cell in row.cells[-1:] if len(row.cells) <= 2 and len(row.cells) == len(rows[-1].cells)]
        return len(row.cells) >= min(sides) or bool(set(words) & set(sides))

    # A title is too short to be a piece. A header in other words shares none with the pieces.
    rows = rows[next((at for at, row in enumerate(rows[:_HEADER_WITHIN]) if is_piece(row)), 0) :]
    numbered = len(rows) > 2 and all(row.cells[0].isdecimal() for row in rows[len(rows) // 2 :])
    for _ in range(_HEADER_WITHIN):
        if len(rows) < 2 or any(uses[cell] > 1 for cell in rows[0].cells if cell):
            break
        if len(rows) <= len(sides) and not (numbered and not rows[0].cells[0].isdecimal()):
            break
        rows = rows[1:]
    return [], rows


def _is_full(at: int, rows: list[_Row]) -> bool:
    """Whether a row is as wide as the next, as a header is and a title is not."""
    return at + 1 == len(rows) or len(rows[at].cells) >= len(rows[at + 1].cells)


def _has_names(rows: list[_Row], sides: Sequence[int]) -> bool:
    """Whether rows with no header start with a name, going by their widths and by whether the first cells differ."""
    widths, wanted = Counter(len(row.cells) for row in rows), Counter(sides)
    if widths.most_common(1)[0][0] <= 2:
        return widths[2] > widths[1]
    named = sum(min(widths[size + 1], cells) for size, cells in wanted.items())
    return named > (widths & wanted).total() and 4 * len({row.cells[0] for row in rows}) > 3 * len(rows)


def read_pieces(source: str | DataFrame, inputs: Inputs, sides: Sequence[int]) -> list[ListedPiece]:
    """Read the pieces for cells with these numbers of `sides`, which settle what the table leaves open."""
    if isinstance(source, DataFrame):
        limits.require_at_most(source.size, TABLE_BYTES, "values in the table", "Pass only the pieces.")
        where, rows = "the table, row", _rows_of_frame(source)
    else:
        path, where = inputs.find(source), f"{source}, line"
        limits.require_at_most(path.stat().st_size, TABLE_BYTES, f"bytes in {source}", "Keep only the pieces in it.")
        try:
            rows = _rows_of_text(path.read_text(encoding="utf-8-sig"), sides)
        except (UnicodeError, csv.Error, OSError) as error:
            raise InputError(f'{source} cannot be read as text: {error}. Save it as "CSV UTF-8".') from error
    everything = _trimmed(rows)
    header, rows = _without_heading(everything, sides)
    if not rows:
        raise InputError(f"{where.rpartition(',')[0]} lists no pieces. Give each a row: a name, then its labels.")
    if not header and len(rows) < len(everything):
        inputs.notices.append(f"{where} {rows[0].line} is taken for the first piece, and all above it for a heading.")

    name_column = next((column for column, name in enumerate(header) if _NAME.fullmatch(name)), None)
    columns = _side_columns(header)
    if len(columns) < 3:
        columns = []
    if name_column is None and 0 not in columns and (columns or _has_names(rows, sides)):
        name_column = 0

    pieces = []
    for number, (line, cells) in enumerate(rows, 1):
        place, padded = f"{where} {line}", cells + [""] * (len(header) - len(cells))
        if columns:
            labels = [padded[column] for column in columns] + cells[len(header) :]
        else:
            labels = [cell for column, cell in enumerate(cells) if column != name_column]
        while labels and not labels[-1]:
            labels.pop()
        name = str(number) if name_column is None else padded[name_column]
        if not name:
            raise InputError(f"{place}: the piece has no name. Give it one.")
        pieces.append(ListedPiece(name, labels_of(labels[0]) if len(labels) == 1 else tuple(labels), place))
    return pieces
