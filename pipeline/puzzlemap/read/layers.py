"""Users' GIS layers, read through a short list of drivers and never from the network."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from puzzlemap import limits
from puzzlemap.errors import InputError, PuzzleError, suggestion
from puzzlemap.read.inputs import Inputs

DRIVERS = ("GPKG", "ESRI Shapefile", "GeoJSON", "FlatGeobuf", "DXF")
_FORMATS = "Save it from QGIS as a GeoPackage, shapefile, GeoJSON, FlatGeobuf or DXF."
_SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
# A GeoJSON file may give its CRS as a link, which GDAL would fetch. No request gets through this proxy.
_OFFLINE = {"GDAL_HTTP_PROXY": "none://", "GDAL_HTTPS_PROXY": "none://"}


def source_name(source: str | Path | GeoDataFrame) -> str:
    """Return what a message calls a layer."""
    return "the GeoDataFrame" if isinstance(source, GeoDataFrame) else str(source)


def _chosen(layers: list[str], layer: str | None) -> str:
    if layer is None:
        if len(layers) == 1:
            return layers[0]
        if not layers:
            raise InputError(f"It holds no layer with geometry. {_FORMATS}")
        raise InputError(f'It has {len(layers)} layers: {", ".join(layers[:30])}. Name one with "layer".')
    for name in sorted(layers, key=lambda name: name != layer):
        if name.casefold() == layer.casefold():
            return name
    raise InputError(f'It has no layer "{layer}". {suggestion(layer, layers)}')


def _zipped_shapefile(path: Path, layer: str | None) -> str:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX")]
    unpacked = sum(member.file_size for member in members)
    limits.require_at_most(unpacked, limits.FILE_BYTES, "unzipped bytes", "Zip only the board's shapefile.")
    inner = [PurePosixPath(member.filename.replace("\\", "/")) for member in members]
    shapefiles = [member for member in inner if member.suffix.lower() == ".shp"]
    if not shapefiles:
        raise InputError("It holds no shapefile. Unzip it, and name the layer's own file.")
    stems = [member.stem for member in shapefiles]
    names = stems if len(set(stems)) == len(stems) else [str(member.with_suffix("")) for member in shapefiles]
    chosen = shapefiles[names.index(_chosen(names, layer))]
    _require_sidecars(
        chosen.stem, [member.suffix for member in inner if member.with_suffix("") == chosen.with_suffix("")]
    )
    return f"/vsizip/{{{path}}}/{chosen}"


def _require_sidecars(stem: str, suffixes: list[str]) -> None:
    for needed in (".shp", ".shx", ".dbf"):
        if needed not in map(str.lower, suffixes):
            raise InputError(f"{stem}{needed} is missing. A shapefile is several files: keep them all together.")


def _dataset(path: Path, layer: str | None, inputs: Inputs) -> tuple[str, str | None]:
    """Return what GDAL should open, and the layer still to choose in it. Note every file that it will read."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        return _zipped_shapefile(path, layer), None
    if suffix in (".shp", *_SIDECARS):
        family = {
            other.suffix.lower(): other
            for other in sorted(path.parent.iterdir())
            if other.stem == path.stem and other.suffix.lower() in (".shp", *_SIDECARS)
        }
        _require_sidecars(path.stem, list(family))
        for other in family.values():
            if other != path:
                inputs.find(other)
        return str(family[".shp"]), layer
    # Edits saved in QGIS stay in this file until it closes the layer.
    if (edits := path.with_name(f"{path.name}-wal")).is_file() and edits.stat().st_size:
        inputs.find(edits)
    return str(path), layer


def _read_file(path: Path, layer: str | None, inputs: Inputs) -> GeoDataFrame:
    import fiona

    try:
        dataset, layer = _dataset(path, layer, inputs)
        with fiona.Env(**_OFFLINE):
            # Listing layers tries every driver, so first make sure that one of ours takes the file.
            with fiona.open(dataset, enabled_drivers=DRIVERS) as first:
                names = fiona.listlayers(dataset) if first.driver == "GPKG" else [first.name]
            spatial = []
            for name in names:
                with fiona.open(dataset, layer=name, enabled_drivers=DRIVERS) as candidate:
                    if candidate.schema["geometry"] != "None":
                        spatial.append(name)
            with fiona.open(dataset, layer=_chosen(spatial, layer), enabled_drivers=DRIVERS) as collection:
                return _features(collection)
    except PuzzleError:
        raise
    except Exception as error:  # GDAL's errors have no common base
        detail = "" if "Failed to open dataset" in str(error) else f" ({error})"
        raise InputError(f"It cannot be read as a layer{detail}. {_FORMATS}") from error


def _features(collection: Any) -> GeoDataFrame:
    limits.require_at_most(len(collection), limits.VERTICES, "features", "Export only the board to a new file.")
    rows, geometries = [], []
    for number, feature in enumerate(collection, 1):
        rows.append(list(feature.properties.values()))
        try:
            geometries.append(feature.geometry and shapely.geometry.shape(feature.geometry))
        except (ValueError, shapely.errors.ShapelyError) as error:
            raise InputError(f"Feature {number} has too few points for its shape. Redraw or delete it.") from error
    table = pd.DataFrame(rows, columns=list(collection.schema["properties"]), dtype=object)
    if collection.driver == "DXF":  # its other columns describe the pen
        table = table[["Layer"]]
    table = table.rename(columns={"geometry": "geometry_"}).convert_dtypes()
    crs = collection.crs_wkt or None
    return GeoDataFrame(table, geometry=np.array(geometries, dtype=object), crs=crs)


def read_layer(source: str | Path | GeoDataFrame, inputs: Inputs, layer: str | None = None) -> GeoDataFrame:
    """Return the features that have a geometry, in two dimensions. The index counts the layer's features from 1."""
    path = None if isinstance(source, GeoDataFrame) else inputs.find(source)
    with naming(source):
        features: GeoDataFrame = source if path is None else _read_file(path, layer, inputs)
        if features.active_geometry_name is None:
            raise InputError("It has no geometry column. Choose one with set_geometry.")
        geometries = shapely.force_2d(features.geometry.to_numpy())
        table = pd.DataFrame(features.drop(columns=features.geometry.name)).rename(columns={"geometry": "geometry_"})
        table.index = pd.RangeIndex(1, len(table) + 1)
        features = GeoDataFrame(table, geometry=geometries, crs=features.crs)
        points, owner = shapely.get_coordinates(geometries, return_index=True)
        for broken in owner[~np.isfinite(points).all(axis=1)][:1]:
            raise InputError(f"Feature {broken + 1} has a coordinate that is not a number. Redraw it.")
        drawn = shapely.get_num_coordinates(geometries) > 0
        if not drawn.any():
            raise InputError("It has no features. Draw some, and save the layer's edits.")
    if not drawn.all():
        numbers = ", ".join(map(str, features.index[~drawn][:10]))
        inputs.notices.append(f"{source_name(source)}: features with no geometry are left out (number {numbers}).")
    return features[drawn]


@contextmanager
def naming(source: str | Path | GeoDataFrame) -> Iterator[None]:
    """Start the input errors raised inside with the layer's name."""
    try:
        yield
    except InputError as error:
        error.message = f"{source_name(source)}: {error.message[:1].lower()}{error.message[1:]}"
        raise
