"""index.html: every puzzle of a config, with its preview, headline numbers and links."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from puzzlemap.publish.folder import OutputFolder, Target
from puzzlemap.publish.manifest import Card, Manifest, read_manifest
from puzzlemap.publish.templating import render
from puzzlemap.result import Result

HEADLINE_NUMBERS = 6
NOT_HEADLINES = {"schema", "drawn"}
PURPOSES = {
    "{}.pdf": "Print the maps",
    "play.html": "Play",
    "{}-worksheet.pdf": "Worksheet",
    "{}-template.pdf": "Template",
    "{}.gpkg": "Layers for QGIS",
}


@dataclass(frozen=True)
class Entry:
    card: Card
    picture: str | None
    actions: dict[str, str]
    """The files that most people want, by what they are for."""
    files: dict[str, str]


def card_of(result: Result, notices: list[str]) -> Card:
    numbers = {
        key.replace("_", " "): f"{value:,}"
        for key, value in result.summary.items()
        if type(value) is int and key not in NOT_HEADLINES
    }
    return Card(
        title=result.title,
        kind=result.summary["kind"],
        headline=result.headline,
        credit=result.credit,
        complete=result.summary["complete"],
        numbers=dict(list(numbers.items())[:HEADLINE_NUMBERS]),
        notices=notices,
    )


def has_gallery(folder: OutputFolder) -> bool:
    return "index.html" in (read_manifest(folder.path) or Manifest()).files


def publish_gallery(folder: OutputFolder, names: Iterable[str]) -> list[str]:
    """List those of the named puzzles that have outputs, from this run or an earlier one. Return notices."""
    entries = [_entry(name, manifest) for name in names if (manifest := read_manifest(folder.path / name))]
    if not entries:
        return []
    target = Target(folder.path, folder.path / ".new")
    notices = target.prepare()
    with target.building() as staging:
        (staging / "index.html").write_text(render("index.html.j2", entries=entries), encoding="utf-8")
        return notices + target.commit(Manifest())


def _entry(name: str, manifest: Manifest) -> Entry:
    links = {file: f"{quote(name)}/{quote(file)}" for file in manifest.files}
    picture = links.pop(f"{name}.png", None)
    purposes = {pattern.format(name): purpose for pattern, purpose in PURPOSES.items()}
    actions = {purpose: links.pop(file) for file, purpose in purposes.items() if file in links}
    files = {file: link for file, link in links.items() if len(PurePosixPath(file).parts) == 1}
    if len(files) < len(links):
        files["shapefiles"] = f"{quote(name)}/shp/"
    return Entry(manifest.card, picture, actions, files)
