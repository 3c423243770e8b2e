import jsonschema
import pytest
from pydantic import ValidationError

from puzzlemap.errors import InputError, LimitError
from puzzlemap.geometry.symmetry import rigid_symmetries
from puzzlemap.puzzles.common.board import BoardSpec
from puzzlemap.read.inputs import Inputs
from tests.geometry.drawings import grid_board


@pytest.mark.parametrize(
    ("grid", "shape", "size", "picture", "order"),
    [
        ("square", "rectangle", [3, 2], "xxx\nxxx", 4),
        ("hex", "rectangle", [2, 3], "x x\n x x\nx x", 2),
        ("hex", "hexagon", 2, " x x\nx x x\n x x", 12),
        ("hex", "hexagon", 3, "  x x x\n x x x x\nx x x x x\n x x x x\n  x x x", 12),
        ("hex", "triangle", 3, "  x\n x x\nx x x", 6),
        ("triangle", "triangle", 2, " ^\n^v^", 6),
        ("triangle", "hexagon", 1, "^v^\nv^v", 12),
        ("triangle", "hexagon", 2, " ^v^v^\n^v^v^v^\nv^v^v^v\n v^v^v", 12),
        ("triangle", "star", 1, "  ^\nv^v^v\n^v^v^\n  v", 12),
    ],
)
def test_a_shape_is_its_picture(grid, shape, size, picture, order):
    named, drawn = grid_board(grid, shape=shape, size=size), grid_board(grid, picture=picture)
    assert named.names == drawn.names
    assert named.cells.geom_equals_exact(drawn.cells, 1e-9).all()
    assert (named.grid, len(rigid_symmetries(named).group)) == (grid, order)


def test_cells_count_in_reading_order_unless_their_labels_all_differ():
    assert grid_board("square", picture="xx\n.x").neighbours == ((1,), (0, 2), (1,))
    calendar = grid_board("square", picture="Jan Feb\n10 9")
    assert calendar.names == ("9", "10", "Feb", "Jan")
    assert calendar.neighbours[calendar.index("Jan")] == (1, 2)
    with pytest.raises(InputError, match=r'no cell "jan"\. Did you mean "Jan"'):
        calendar.index("jan")


def test_vertices_are_lettered_in_reading_order():
    board = grid_board("square", shape="rectangle", size=[6, 3])
    assert (board.letters[:2], board.letters[-3:]) == (("A", "B"), ("Z", "A1", "B1"))
    assert board.vertices[[0, 1, 7]].tolist() == [[-3, 1.5], [-2, 1.5], [-3, 0.5]]


@pytest.mark.parametrize(
    "board",
    [
        "layers/star.geojson",
        {"file": "mine.gpkg", "layer": "grid", "id": "cell_no", "tolerance": 0.05},
        {"lines": [[[0, 0], [4, 0], [2, 3], [0, 0]], [[2, 0], [2, 3]]]},
        {"grid": "triangle", "shape": "star", "size": 2},
        {"grid": "hex", "picture": ["x x x", ".x x x"]},
    ],
)
def test_the_schema_takes_every_form(board):
    jsonschema.validate(board, BoardSpec.model_json_schema())
    assert any(value is not None for _, value in BoardSpec.model_validate(board))


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ({"picture": "xx"}, 'needs "file", "lines" or "grid"'),
        ("xx\nxx", "needs its grid"),
        ({"file": "a.gpkg", "grid": "hex"}, '"grid" does not go with "file"'),
        ({"grid": "hex", "size": 2}, "rectangle, hexagon, triangle"),
        ({"grid": "hex", "picture": "x", "size": 2}, "does not go with"),
        ({"grid": "square", "picture": ["xx", None]}, "comment"),
    ],
)
def test_keys_that_make_no_board_are_refused(board, message):
    with pytest.raises(ValidationError, match=message):
        BoardSpec.model_validate(board)


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ({"grid": "square", "shape": "star", "size": 2}, InputError, 'no shape "star"'),
        ({"grid": "square", "shape": "rectangle", "size": 2}, InputError, "length 2, not 1"),
        ({"grid": "triangle", "shape": "star", "size": 1_000_000}, LimitError, "12,000,000,000,000 cells"),
    ],
)
def test_a_shape_that_cannot_be_made_is_refused(board, error, message):
    with pytest.raises(error, match=message):
        BoardSpec.model_validate(board).load(Inputs())
