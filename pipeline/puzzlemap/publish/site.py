"""The board and one answer on real ground, with the stakes to mark it out.

The board is laid in an azimuthal equidistant plane centred on the site, where lengths and bearings are true, and
only then transformed. Offsetting in the target CRS would carry that CRS's scale error and grid north.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from puzzlemap.errors import InputError
from puzzlemap.options import SiteOptions
from puzzlemap.publish.gis import write_geopackage
from puzzlemap.result import INK, InPlace, Result, Style

Points = NDArray[np.float64]

LON_LAT = "EPSG:4326"
STAKES = Style(fill=INK, stroke="#ffffff", size=2, label="stake", label_pt=8)


def site_crs(site: SiteOptions) -> CRS:
    """Return the CRS that the user names, or else the site's UTM zone (UPS near the poles)."""
    if site.crs is None:
        if not -80 <= site.lat <= 84:
            return CRS.from_epsg(5041 if site.lat > 0 else 5042)
        return CRS.from_epsg((32601 if site.lat >= 0 else 32701) + min(int((site.lon + 180) // 6), 59))
    try:
        crs = CRS.from_user_input(site.crs).to_2d()
        if not (crs.is_projected or crs.is_geographic):
            raise InputError(f'"{site.crs}" is not a map CRS. Give a code such as EPSG:27700.', key="crs")
        Transformer.from_crs(LON_LAT, crs, always_xy=True).transform(site.lon, site.lat, errcheck=True)
    except ProjError:
        message = f'"{site.crs}" is not a known CRS that covers the site. Give a code such as EPSG:27700, or none.'
        raise InputError(message, key="crs") from None
    return crs


def write_site(result: Result, geopackage: Path, stake_list: Path) -> list[str]:
    """Write the layers `board`, those of the answer, and `stakes`; and the stakes again as CSV. Return notices."""
    site, placed = result.site, result.in_place
    assert site, "only a result with a site is placed"
    assert placed, "a kind that takes a site gives an answer in place"
    crs = site_crs(site)
    plane = CRS(proj="aeqd", lon_0=site.lon, lat_0=site.lat, datum="WGS84", units="m")
    # force_over keeps a board that crosses the date line in one piece.
    to_crs = Transformer.from_crs(plane, crs, always_xy=True, force_over=crs.is_geographic)
    low, high = placed.board.features.total_bounds.reshape(2, 2)
    cos, sin = np.cos(np.radians(site.bearing)), np.sin(np.radians(site.bearing))

    def on_board(points: Points) -> Points:
        """In metres from the board's centre, x to its right."""
        return np.asarray((points - (low + high) / 2) * site.width_m / (high - low)[0])

    def on_plane(points: Points) -> Points:
        return np.asarray(on_board(points) @ [[cos, -sin], [sin, cos]])

    def on_ground(points: Points) -> Points:
        return np.column_stack(to_crs.transform(*on_plane(points).T))

    overlays = {"board": placed.board, **placed.answer}
    layers = {
        name: overlay.features.set_geometry(
            shapely.transform(overlay.features.geometry.to_numpy(), on_ground), crs=crs
        ).drop(columns=["dx", "dy"], errors="ignore")
        for name, overlay in overlays.items()
    }
    corners, on_answer = _corners(placed)
    local, ground = on_board(corners), on_ground(corners)
    lon, lat = Transformer.from_crs(plane, LON_LAT, always_xy=True).transform(*on_plane(corners).T)
    far = int(np.argmax(np.hypot(*(local - local[0]).T).round(6)))
    places = 9 if crs.is_geographic else 4
    stakes = GeoDataFrame(
        {
            "stake": np.arange(1, len(corners) + 1),
            "x": ground[:, 0].round(places),
            "y": ground[:, 1].round(places),
            "lon": lon.round(9),
            "lat": lat.round(9),
            "right_m": (local - local.min(axis=0))[:, 0].round(4),
            "up_m": (local - local.min(axis=0))[:, 1].round(4),
            "from_a_m": np.hypot(*(local - local[0]).T).round(4),
            "from_b_m": np.hypot(*(local - local[far]).T).round(4),
            "base": ["A" if index == 0 else "B" if index == far else "" for index in range(len(corners))],
            "on_answer": on_answer.astype(int),
        },
        geometry=shapely.points(ground),
        crs=crs,
    )
    styles = {name: replace(overlay.style, visible=True, time=None) for name, overlay in overlays.items()}
    write_geopackage(geopackage, layers | {"stakes": stakes}, styles | {"stakes": STAKES}, {}, result.page)
    stakes.drop(columns="geometry").to_csv(stake_list, index=False, lineterminator="\n")
    return [] if _covers(crs, site) else [f"The site lies outside the area that {crs.name} is meant for."]


def _corners(placed: InPlace) -> tuple[Points, NDArray[np.bool_]]:
    """Return the cells' corners in reading order, and which of them lie on the answer's outlines."""
    cells = placed.board.features
    near = 1e-6 * max(np.ptp(cells.total_bounds.reshape(2, 2), axis=0))
    points = shapely.get_coordinates(cells.geometry)
    _, first = np.unique((points[:, ::-1] * [-1, 1] / near / 100).round(), axis=0, return_index=True)
    on_answer = np.zeros(len(first), bool)
    for overlay in placed.answer.values():
        outlines = shapely.STRtree(overlay.features.boundary.to_numpy())
        on_answer[outlines.query(shapely.points(points[first]), "dwithin", near)[0]] = True
    return points[first], on_answer


def _covers(crs: CRS, site: SiteOptions) -> bool:
    if site.crs is None or not (area := crs.area_of_use):
        return True
    span = (area.east - area.west) % 360 or 360
    return area.south <= site.lat <= area.north and (site.lon - area.west) % 360 <= span
