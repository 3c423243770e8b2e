"""The .qgz project: styled layers, a first view, and an atlas with one frame to a page."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pyproj import CRS

from puzzlemap.publish.qgis.style import Look, look
from puzzlemap.publish.templating import render
from puzzlemap.result import Result

FIRST_VIEW_FRAMES = 60
A4_WIDTH_MM = 210


@dataclass(frozen=True)
class MapLayer:
    id: str
    name: str
    crs: CRS | None
    look: Look | None = None
    """None for a table."""
    in_atlas: bool = False


def write_project(result: Result, path: Path) -> None:
    """Write a project that reads the GeoPackage of the same name beside it, wherever the two are moved."""
    frames = result.layers["frames"]
    # A layer without frames belongs on an atlas page only where the answers lie on it.
    in_place = "dx" not in frames or not frames[["dx", "dy"]].to_numpy().any()
    layers = [
        MapLayer(
            _id(name),
            name,
            layer.crs,
            look(layer, result.styles[name], result.page, in_atlas=True),
            not result.styles[name].time and ("frame" in layer or (in_place and result.styles[name].visible)),
        )
        for name, layer in reversed(result.layers.items())
    ]
    width, height = result.page.size_mm
    project = render(
        "project.qgs.j2",
        result=result,
        geopackage=path.with_suffix(".gpkg").name,
        crs=frames.crs,
        layers=layers + [MapLayer(_id(name), name, None) for name in result.tables],
        view=_first_view(result),
        period=_period(result),
        coverage=_id("frames") if len(frames) else None,
        margin=_atlas_margin(result),
        width=width,
        height=height,
        scale=min(width, height) / A4_WIDTH_MM,
    )
    with zipfile.ZipFile(path, "w") as archive:
        entry = zipfile.ZipInfo(path.with_suffix(".qgs").name)  # dated 1980, so the bytes repeat
        entry.external_attr = 0o644 << 16
        archive.writestr(entry, project, zipfile.ZIP_DEFLATED)


def _id(name: str) -> str:
    """QGIS replaces ids of ten characters or fewer, and the legend then loses its layers."""
    return f"puzzlemap_{name}"


def _first_view(result: Result) -> list[float]:
    """Return its centre, and half its width and height."""
    frames = result.layers["frames"]
    shown = frames.head(FIRST_VIEW_FRAMES) if len(frames) else result.layers["board"]
    low, high = np.reshape(result.view or shown.total_bounds, (2, 2))
    return [*map(float, (low + high) / 2), *map(float, (high - low) / 2 + 0.04 * max(high - low))]


def _atlas_margin(result: Result) -> float:
    """Return the room to leave round a frame, as a share of its size, for what reaches past it."""
    frames = result.layers["frames"].set_index("frame").bounds
    overhang = 0.0
    for name, layer in result.layers.items():
        if len(layer) and "frame" in layer and not result.styles[name].time:
            around = frames.reindex(layer["frame"]).to_numpy()
            past = (layer.bounds.to_numpy() - around) * [-1, -1, 1, 1]
            shares = past / np.tile(around[:, 2:] - around[:, :2], 2)
            overhang = float(np.nanmax(shares, initial=overhang))
    return 0.15 + 2 * overhang


def _period(result: Result) -> list[str] | None:
    """Return the start and end of the animation, if any layer has one."""
    times = [result.layers[name][style.time] for name, style in result.styles.items() if style.time]
    if not any(map(len, times)):
        return None
    steps = pd.concat(times)
    return [f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in (steps.min(), steps.max() + pd.Timedelta(seconds=1))]
