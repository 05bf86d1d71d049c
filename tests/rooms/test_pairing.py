from collections import Counter
from itertools import product
from random import Random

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
    assert max(sizes) <= max(sum(full), 3)
    for group, students in zip(groups, sizes, strict=True):
        assert group.judges
        assert group.confederates or size == 1
        assert students > sum(full) or all(len(role) <= most for role, most in zip(group, full, strict=True))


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
