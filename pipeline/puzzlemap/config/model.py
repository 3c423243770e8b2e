"""A whole config, and one puzzle in it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from puzzlemap.config.tree import Tree, read_tree
from puzzlemap.config.validation import validated
from puzzlemap.errors import InputError, suggestion, under
from puzzlemap.options import AnyCase, OneOrMore, PageOptions, Section
from puzzlemap.puzzles.common.spec import PuzzleSpec
from puzzlemap.puzzles.registry import KINDS, spec_class

Format = Literal["gpkg", "shp", "qgis", "pdf", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)
NAME_BYTES = 100
UNSAFE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ~]|[. ]$|^$|^(index\.html|readme\.md|(con|prn|aux|nul|com\d|lpt\d)(\..*)?)$', re.I
)


class Settings(Section):
    """A puzzlemap config."""

    output: Annotated[str, Field(pattern=r"^[^\x00]+$")] = "outputs"
    """The folder to write to, relative to the config."""
    formats: OneOrMore[Annotated[Format, AnyCase]] = Field(default=list(FORMATS))
    """What to write besides summary.json and text files."""
    page: PageOptions = PageOptions()
    """How the maps are printed, unless a puzzle says otherwise."""
    puzzles: Annotated[dict[str, Any], Field(min_length=1)]
    """The puzzles by name. Each gets a folder of that name."""


@dataclass(frozen=True)
class Config:
    """A config whose every key has been validated. Its layers have not been read."""

    tree: Tree
    output: Path
    formats: Sequence[str]
    page: PageOptions
    puzzles: dict[str, PuzzleSpec]


def read_config(path: Path) -> Config:
    """Read and validate a config file."""
    tree = read_tree(path)
    try:
        if not isinstance(tree.value, dict):
            raise InputError('this holds no puzzles. Start it with "puzzles:", or see what "puzzlemap init" writes.')
        settings = validated(Settings, tree.value)
        puzzles: dict[str, PuzzleSpec] = {}
        for name, keys in settings.puzzles.items():
            with under("puzzles", name):
                check_name(name)
                if twin := next((other for other in puzzles if _folder(other) == _folder(name)), None):
                    raise InputError(f'on Windows and macOS this shares its folder with "{twin}". Rename one.')
                spec = read_spec(keys)
            puzzles[name] = spec.model_copy(update={"page": _over(settings.page, spec.page)})
    except InputError as error:
        raise tree.locate(error) from None
    return Config(tree, path.parent / Path(settings.output).expanduser(), settings.formats, settings.page, puzzles)


def read_spec(keys: object) -> PuzzleSpec:
    """Validate the keys of one puzzle."""
    if not isinstance(keys, Mapping):
        raise InputError('a puzzle is a name with its keys indented under it, starting with "kind".')
    typed = next((key for key in keys if str(key).strip().lower() == "kind"), None)
    if typed is None:
        raise InputError(f'the key "kind" is missing. Add it, with one of: {", ".join(KINDS)}.')
    if (kind := str(keys[typed]).strip().lower()) not in KINDS:
        raise InputError(f'"{keys[typed]}" is not a kind of puzzle. {suggestion(kind, KINDS)}', key=typed)
    return validated(spec_class(kind), {**keys, typed: kind})


def check_name(name: str) -> None:
    """A name becomes a folder, which must be inside the output folder on any system."""
    if UNSAFE_NAME.search(name) or len(name.encode(errors="replace")) > NAME_BYTES:
        raise InputError(
            f'"{name[:60]}" cannot name a folder. Use up to {NAME_BYTES} letters, digits, spaces and hyphens, '
            'and put other text in "title".'
        )


def _folder(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _over(shared: PageOptions, own: PageOptions) -> PageOptions:
    """A puzzle's page keys replace the config's, one by one."""
    given = {key: getattr(own, key) for key in own.model_fields_set}
    return shared.model_copy(update=given | {"colors": shared.colors | own.colors})
