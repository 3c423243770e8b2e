from itertools import permutations

import numpy as np
import pytest
import shapely
from shapely import affinity, box

from puzzlemap.errors import InputError, LimitError
from puzzlemap.geometry.symmetry import check_symmetry, rigid_symmetries
from puzzlemap.groups.permutations import generate, parse_cycles
from tests.geometry.drawings import BRICKS, LAYERS, SQUARES, board_of, grid_board, regular, with_diagonals


def test_the_stars_symmetries_are_hubers_in_his_order():
    board = board_of(LAYERS / "star.geojson")
    written = {"sigma": "(1 2 3 8 7 6)(10 4 11 9 5 0)", "tau": "(1 3)(6 8)(0 4)(5 11)"}
    named = generate({name: parse_cycles(text, board.names) for name, text in written.items()}, len(board))
    found = rigid_symmetries(board)
    assert found.group.names == named.names
    assert (found.group.elements == named.elements).all()
    assert found.mirrored.tolist() == [False] * 6 + [True] * 6


@pytest.mark.parametrize(
    ("grid", "picture", "order"),
    [
        ("square", "x", 8),
        ("square", "xxxx", 4),
        ("square", "x.\nxx", 2),
        ("square", "xx.\n.xx", 2),
        ("square", ".xx\nxx.\n.x.", 1),
        ("square", ".x..\n.xxx\nxxx.\n..x.", 4),
        ("hex", "x", 12),
        ("hex", "x x x\n x x x", 2),
        ("triangle", "^v^", 2),
    ],
)
def test_each_matrix_moves_cells_and_vertices_as_listed(grid, picture, order):
    board = grid_board(grid, picture=picture)
    found = rigid_symmetries(board)
    assert len(set(found.group.names)) == order
    for matrix, cells, vertices in zip(found.matrices, found.group.elements, found.vertices, strict=True):
        assert np.allclose(board.vertices @ matrix[:, :2].T + matrix[:, 2], board.vertices[vertices])
        centres = shapely.get_coordinates(shapely.centroid(board.polygons))
        assert np.allclose(centres @ matrix[:, :2].T + matrix[:, 2], centres[cells])


def test_a_drawing_is_only_as_symmetric_as_its_lines():
    assert len(rigid_symmetries(board_of(with_diagonals(4))).group) == 8
    assert len(rigid_symmetries(board_of([shapely.LinearRing(regular(4)), with_diagonals(4)[1]])).group) == 4


@pytest.mark.parametrize(("stretch", "order"), [(1.002, 8), (1.02, 4)])
def test_a_symmetry_may_miss_by_a_hundredth_of_an_edge(stretch, order):
    board = board_of([affinity.scale(cell, stretch, 1, origin=(0, 0)) for cell in SQUARES])
    assert len(rigid_symmetries(board).group) == order


def test_a_group_too_large_to_list_is_refused():
    with pytest.raises(LimitError, match="12,000 symmetries"):
        rigid_symmetries(board_of([shapely.Polygon(regular(6000))]))


def accepted(board):
    found = set()
    for cells in permutations(range(len(board))):
        try:
            check_symmetry(board, np.array(cells))
            found.add(cells)
        except InputError:
            pass
    return found


@pytest.mark.parametrize(
    "drawing",
    [BRICKS, SQUARES[:6], SQUARES[:5], with_diagonals(4), [box(-n, -n, n, n).boundary for n in (1, 2, 3)]],
    ids=["bricks", "rectangle", "P", "diagonals", "nested"],
)
def test_of_all_permutations_only_the_symmetries_pass(drawing):
    board = board_of(drawing)
    assert accepted(board) == set(map(tuple, rigid_symmetries(board).group.elements.tolist()))


def test_a_named_symmetry_need_not_be_rigid():
    board = board_of(
        [affinity.skew(box(2 * x, y, 2 * x + 2, y + 1), 20, origin=(0, 0)) for x in (0, 1) for y in (0, 1)]
    )
    assert (len(rigid_symmetries(board).group), len(accepted(board))) == (2, 8)


def test_a_false_symmetry_is_refused_with_its_reason():
    with pytest.raises(InputError, match="cells 1 and 2 are neighbours, but go to 0 and 2"):
        check_symmetry(grid_board("square", picture="xxx"), np.array([1, 0, 2]))
    fan = board_of([shapely.Polygon([(0, 0), *rim]) for rim in ([(-1, 1), (0, 1)], [(0, 1), (1, 1)], [(1, 1), (1, 0)])])
    with pytest.raises(InputError, match="straight lines"):
        check_symmetry(fan, np.array([2, 1, 0]))
