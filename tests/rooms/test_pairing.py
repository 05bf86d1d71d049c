from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.rooms.rules.pairing import Shape, choose_pairs, count_rounds_needed, form_groups


@given(st.integers(1, 200), st.integers(1, 4), st.integers(0, 3), st.integers(0, 2))
def test_any_class_is_split_with_everyone_placed_once(size, confederates, relays, programs):
    players, full = (
        list(range(size)),
        Shape(confederates + relays + programs, confederates, relays),
    )
    groups = form_groups(dict.fromkeys(players, ""), full, Random(size))
    assert sorted(player for group in groups for role in group for player in role) == players
    sizes = [sum(map(len, group)) for group in groups]
    assert max(sizes) - min(sizes) <= 1
    assert all(group.judges for group in groups)


@pytest.mark.parametrize("three_party", [False, True])
def test_every_class_gets_the_witnesses_asked_for_or_as_many_as_it_has_students_for(three_party):
    for size, confederates, relays, programs in product(range(2, 101), (1, 2, 3, 6), (0, 1, 3), (0, 1)):
        judges = confederates if three_party else confederates + relays + programs
        groups = form_groups(dict.fromkeys(range(size), ""), Shape(judges, confederates, relays), Random(0))
        if size > confederates + relays:
            assert {(len(group.confederates), len(group.relays)) for group in groups} == {
                (confederates, relays)
            }
        else:
            (group,) = groups
            assert len(group.judges) == 1 <= len(group.confederates) <= confederates
            assert min(relays, size - 2, 1) <= len(group.relays) <= relays


def test_the_usual_game_takes_three_rounds_except_in_two_small_classes():
    def count_rounds(size):
        groups = form_groups(dict.fromkeys(range(size), ""), Shape(3, 2, 0), Random(0))
        return max(3, *(len(group.judges) for group in groups))

    assert {size: count_rounds(size) for size in range(3, 101) if count_rounds(size) != 3} == {6: 4, 11: 4}


def test_judges_meet_confederates_from_another_section():
    sections = {n: "AB"[n % 2] for n in range(78)}
    groups = form_groups(sections, Shape(5, 3, 2), Random(1))
    pairs = [pair for group in groups for pair in product(group.judges, group.confederates)]
    assert len(groups) == 8
    assert all(sections[judge] != sections[witness] for judge, witness in pairs)


@given(st.sets(st.tuples(st.sampled_from("abcdef"), st.integers(0, 5))))
def test_whoever_is_left_meets_in_the_fewest_rounds(pairs):
    for _ in range(count_rounds_needed(pairs)):
        chosen = choose_pairs(pairs, Random(0))
        assert set(chosen.items()) <= pairs
        assert len(set(chosen.values())) == len(chosen)
        pairs = pairs - set(chosen.items())
    assert not pairs


def test_the_first_witness_is_any_of_them():
    pairs, rng = list(product("abc", range(4))), Random(0)
    firsts = Counter(choose_pairs(pairs, rng)["a"] for _ in range(800))
    assert len(firsts) == 4
    assert min(firsts.values()) > 160
