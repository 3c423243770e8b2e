import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from puzzlemap.geometry import sheet

BOUNDS = (-16, -10, 16, 10)


@given(st.sets(st.tuples(st.integers(0, 60), st.integers(0, 11)), min_size=1), st.integers(1, 30))
def test_frames_clear_each_other_and_the_board_and_rows_stay_level(answers, rows_a_panel):
    rows, columns = np.array(sorted(answers)).T
    dx, dy = sheet.offsets(BOUNDS, rows, columns, rows // rows_a_panel)
    frames = sheet.moved(shapely.box(*BOUNDS), [0, *dx], [0, *dy])
    assert shapely.STRtree(frames).query(frames).shape[1] == len(frames)
    same_row = np.diff(rows) == 0
    assert (np.diff(dy)[same_row] == 0).all()
    assert (np.diff(dx)[same_row] > 0).all()


@pytest.mark.parametrize(("count", "order"), [(442, 12), (5000, 1), (5000, 8), (200_000, 12)])
def test_a_sheet_has_the_shape_of_a_screen_and_stays_near_the_origin(count, order):
    rows, columns = np.divmod(np.arange(count), order)
    dx, dy = sheet.offsets(BOUNDS, rows, columns, np.sqrt(rows).astype(int) // 3)
    assert 1 < np.ptp(dx) / np.ptp(dy) < 2.5
    assert max(abs(dx).max(), abs(dy).max()) < 11_000


def test_no_answers_make_an_empty_layer():
    dx, dy = sheet.offsets(BOUNDS, [], [])
    empty = sheet.layer(sheet.moved(shapely.box(*BOUNDS), dx, dy), dx=dx)
    assert (len(empty), empty.crs) == (0, sheet.CRS)
