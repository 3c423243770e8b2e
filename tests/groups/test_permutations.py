import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlemap.errors import InputError, LimitError
from puzzlemap.groups.permutations import format_cycles, generate, parse_cycles

NAMES = ["0", "1", "2", "007", "north west", "é"]


@pytest.mark.parametrize("text", ["(0 1 2)", " (0, 1,2) (007) ", "(1 2 0)()", "(2\n0\t1)"])
def test_each_name_goes_to_the_next_in_its_cycle(text):
    assert parse_cycles(text, NAMES).tolist() == [1, 2, 0, 3, 4, 5]


@given(st.permutations(range(len(NAMES))))
def test_what_is_written_reads_back(permutation):
    assert parse_cycles(format_cycles(np.array(permutation), NAMES), NAMES).tolist() == permutation


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(0 1", "not in cycle notation"),
        ("0 1", "not in cycle notation"),
        ("((0 1))", "not in cycle notation"),
        ("(0 1))", "not in cycle notation"),
        ("(0 07)", 'Did you mean "007"'),
        ("(0 1)(1 2)", '"1" appears twice'),
    ],
)
def test_bad_cycles_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_cycles(text, NAMES)


@settings(max_examples=300)
@given(st.text('()012 ,"é\n', max_size=14) | st.text())
def test_any_text_gives_a_permutation_or_our_own_error(text):
    try:
        permutation = parse_cycles(text, NAMES)
    except InputError:
        return
    assert sorted(permutation) == list(range(len(NAMES)))


@given(st.lists(st.permutations(range(5)), max_size=3))
def test_the_group_is_closed_and_each_name_spells_its_element(permutations):
    generators = dict(zip("abc", map(np.array, permutations), strict=False))
    group = generate(generators, 5)
    listed = set(map(tuple, group.elements.tolist()))
    assert len(listed) == len(group)
    assert all(tuple(generator[element]) in listed for generator in generators.values() for element in group.elements)
    for name, element in zip(group.names, group.elements, strict=True):
        product = np.arange(5)
        for factor in name.removeprefix("e").split():
            for _ in range(int(factor[2:] or 1)):
                product = product[generators[factor[0]]]
        assert (product == element).all()


def test_the_turn_counts_fastest_whichever_generator_is_written_first():
    group = generate({"tau": np.array([0, 2, 1]), "sigma": np.array([1, 2, 0])}, 3)
    assert group.names == ("e", "sigma", "sigma^2", "tau", "sigma tau", "sigma^2 tau")


def test_a_huge_group_is_refused():
    with pytest.raises(LimitError, match="10,000"):
        generate({"a": np.roll(np.arange(30), 1), "b": np.array([1, 0, *range(2, 30)])}, 30)
