import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindpixel.core.agreement import Agreement, Estimate, label, measure

UNEQUAL = [[3, 0], [2, 1], [0, 4], [1, 1], [0, 2], [1, 0]]


def estimates(result: Agreement) -> list[Estimate]:
    return [result.fleiss_kappa, result.krippendorff_alpha, result.gwet_ac1]


def figures(result: Agreement) -> list[float]:
    return [number for estimate in estimates(result) for number in (estimate.value, *estimate.interval)]


def simulate(rng: np.random.Generator, n_items: int) -> np.ndarray:
    votes = rng.integers(2, 8, n_items)
    yes = rng.binomial(votes, np.where(rng.random(n_items) < 0.7, 0.85, 0.15))
    return np.column_stack([yes, votes - yes])


def test_worked_example_with_equal_voters():
    # Three of four pairs agree, and 5 of 8 votes are yes.
    result = measure([[2, 0], [2, 0], [1, 1], [0, 2]])
    assert (result.raw, result.items, result.votes) == (0.75, 4, 8)
    assert [estimate.value for estimate in estimates(result)] == pytest.approx([7 / 15, 8 / 15, 9 / 17])


def test_worked_example_with_unequal_voters():
    # Observed is 2/3. The mean share of yes is 19/36, with the lone vote, which alpha leaves out.
    result = measure(UNEQUAL)
    assert (result.items, result.votes) == (6, 15)
    assert [estimate.value for estimate in estimates(result)] == pytest.approx(
        [107 / 323, 11 / 24, 109 / 325]
    )


def test_intervals_equal_those_of_irrcac():
    result = measure([[3, 0, 0], [2, 1, 1], [0, 4, 0], [1, 0, 1], [0, 0, 1]], repeats=[9, 4, 7, 3, 2])
    expected = [0.552402, 0.265338, 0.839466, 0.569363, 0.291335, 0.847391, 0.602307, 0.315072, 0.889542]
    assert figures(result) == pytest.approx(expected, abs=1e-6)


def test_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(1)
    truth = [estimate.value for estimate in estimates(measure(simulate(rng, 400_000)))]
    bounds = np.array(
        [[estimate.interval for estimate in estimates(measure(simulate(rng, 150)))] for _ in range(1000)]
    )
    covered = (bounds[..., 0] <= truth) & (truth <= bounds[..., 1])
    assert covered.mean(axis=0) == pytest.approx([0.95] * 3, abs=0.02)


def test_a_grouped_table_gives_the_result_of_the_expanded_one():
    counts = simulate(np.random.default_rng(2), 300)
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    grouped = measure([*rows, [9, 9], [0, 0]], repeats=[*repeats, 0, 5])
    assert figures(grouped) == pytest.approx(figures(measure(counts)))
    assert (grouped.items, grouped.votes) == (300, counts.sum())


@pytest.mark.parametrize(
    ("counts", "reason"),
    [
        ([], "no votes"),
        (np.zeros((0, 2)), "no votes"),
        ([[0, 0]], "no votes"),
        ([[1, 0], [0, 1]], "two votes"),
    ],
)
def test_nothing_to_compare_says_why(counts, reason):
    result = measure(counts)
    assert result.raw is None
    for estimate in estimates(result):
        assert (estimate.value, estimate.interval) == (None, None)
        assert reason in estimate.reason


def test_unanimous_votes_leave_only_ac1_defined():
    result = measure([[5, 0], [3, 0]])
    assert [estimate.value for estimate in estimates(result)] == [None, None, 1]
    assert "same answer" in result.fleiss_kappa.reason
    assert "one possible answer" in measure([[5], [3]]).gwet_ac1.reason


def test_one_item_has_a_value_but_no_interval():
    kappa = measure([[2, 1]]).fleiss_kappa
    assert (kappa.value, kappa.interval) == (pytest.approx(-0.5), None)
    assert "two items" in kappa.reason


@pytest.mark.parametrize(("repeats_each", "low"), [(5, 0.383), (50, 0.928)])
def test_perfect_agreement_is_not_certain(repeats_each, low):
    kappa = measure([[3, 0], [0, 3]], repeats=[repeats_each, repeats_each]).fleiss_kappa
    assert (kappa.value, *kappa.interval) == pytest.approx((1, low, 1), abs=1e-3)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=6))
def test_a_statistic_is_inside_its_interval_or_says_why_not(counts):
    for estimate in estimates(measure(counts)):
        assert estimate.value is None or math.isfinite(estimate.value)
        assert bool(estimate.reason) == (estimate.interval is None)
        if estimate.interval:
            assert estimate.interval[0] <= estimate.value <= estimate.interval[1]


@pytest.mark.parametrize(
    ("counts", "repeats"),
    [([1, 2], None), ([[-1, 2]], None), ([[0.5, 2]], None), ([[math.nan, 2]], None), ([[1, 2]], [1, 1])],
)
def test_a_malformed_table_is_refused(counts, repeats):
    with pytest.raises(ValueError, match="must"):
        measure(counts, repeats=repeats)


@pytest.mark.parametrize(
    ("kappa", "name"),
    [
        (-0.1, "less than chance"),
        (0.0, "chance"),
        (0.05, "slight"),
        (0.204, "slight"),
        (0.21, "fair"),
        (0.6, "moderate"),
        (0.79, "substantial"),
        (0.81, "almost perfect"),
    ],
)
def test_label(kappa, name):
    assert label(kappa) == f"{name} agreement"
