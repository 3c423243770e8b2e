import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from puzzlemap.groups.words import block_order, relations, shorten
from tests.moves.models import cube, torus

CUBE = cube(3)
RELATIONS = relations(CUBE.steps)


@given(st.lists(st.integers(0, 17), max_size=30))
def test_a_shortened_word_does_the_same_and_cancels_against_its_inverse(word):
    slots, short = np.arange(54), shorten(word, RELATIONS)
    assert (CUBE.apply(slots, short) == CUBE.apply(slots, word)).all()
    assert shorten(word + CUBE.undo(word), RELATIONS) == []


def test_turns_merge_across_the_opposite_face():
    word = [CUBE.names.index(name) for name in ("x2^1", "x-2^1", "x2^1", "y2^1")]
    assert CUBE.spell(shorten(word, RELATIONS)) == "x2^2 x-2^1 y2^1"


def test_a_block_grows_while_a_row_and_a_column_can_still_move():
    order = block_order(torus(4, 4).steps)
    assert sorted(order) == list(range(16))
    assert sorted(order[:9]) == [0, 1, 2, 4, 5, 6, 8, 9, 10]
