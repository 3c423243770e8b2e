from itertools import pairwise

import pytest

from puzzlemap.errors import LimitError
from puzzlemap.moves.model import Model
from tests.moves.models import cube


def test_a_move_carries_each_slot_to_its_image():
    model = Model([5, 6, 7], {"on": [1, 2, 0], "back": [2, 0, 1]})
    assert [step.tolist() for step in model.replay(model.home, [0, 0])] == [[5, 6, 7], [7, 5, 6], [6, 7, 5]]
    assert model.spell(model.undo([0, 0, 1])) == "on back back"


def test_idle_and_repeated_moves_are_never_used():
    model = Model([0, 1], {"idle": [0, 1], "right": [1, 0], "left": [1, 0]})
    assert model.spell(model.shuffle(2, seed=1)) == "right right"


def test_a_shuffle_follows_its_seed_and_never_turns_one_layer_twice_running():
    model = cube(3)
    moves = model.shuffle(200, seed=1)
    assert moves == model.shuffle(200, seed=1) != model.shuffle(200, seed=2)
    assert all(first // 3 != second // 3 for first, second in pairwise(moves))
    with pytest.raises(LimitError):
        model.shuffle(10**12, seed=1)


def test_moves_need_their_inverses_and_keep_pieces_together():
    with pytest.raises(ValueError, match="inverse"):
        Model([0, 1, 2], {"on": [1, 2, 0]})
    with pytest.raises(ValueError, match="together"):
        Model([0, 1, 2], {"swap": [0, 2, 1]}, pieces=[0, 0, 1])
