"""Building a large board and finding its symmetries: against GEOS's own mending of a coverage, and against size."""

import numpy as np
import shapely

from puzzlemap.geometry import sheet
from puzzlemap.geometry.build import board_of_polygons
from puzzlemap.geometry.grids import cell_polygons, shape_places
from puzzlemap.geometry.symmetry import rigid_symmetries
from tests.benchmarks.measure import report, seconds


def mismatched_hexagons(side):
    """Hexagons whose neighbours disagree by up to 1e-9, as those of QGIS's "Create grid" do."""
    corners = shapely.get_coordinates(cell_polygons("hex", shape_places("hex", "hexagon", [side])))
    corners = corners.reshape(-1, 7, 2)[:, :6]
    return shapely.polygons(corners + np.random.default_rng(0).uniform(-1e-9, 1e-9, corners.shape))


def build_time(cells):
    time, symmetries = seconds(lambda: rigid_symmetries(board_of_polygons(sheet.layer(cells))), repeat=2, warm=False)
    assert len(symmetries.group) == 12
    return time


def main():
    small, large = mismatched_hexagons(41), mismatched_hexagons(82)
    quarter, whole = build_time(small), build_time(large)
    growth = (whole / len(large)) / (quarter / len(small))
    report(f"time a cell at {len(large):,} cells, over that at {len(small):,}", growth, at_most=1.5)
    if hasattr(shapely, "coverage_clean"):
        peer, _ = seconds(lambda: shapely.coverage_clean(large, snapping_distance=1e-4), repeat=2, warm=False)
        report("board and symmetries, over coverage_clean alone", whole / peer, at_most=2, detail=f"{whole:.2f} s")


if __name__ == "__main__":
    main()
