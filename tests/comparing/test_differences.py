"""The paired statistics, against SciPy, worked values and brute force."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest

from mindpixel.comparing.differences import adjust_by_holm, compute_p_value, estimate_difference


def single_gaps(only_first, only_second, size):
    return np.array([1] * only_first + [-1] * only_second + [0] * (size - only_first - only_second))


@pytest.mark.parametrize(("only_first", "only_second"), [(7, 1), (1, 7), (5, 5), (0, 1), (420, 361)])
def test_single_questions_get_mcnemars_exact_test(only_first, only_second):
    expected = binomtest(only_first, only_first + only_second).pvalue
    assert compute_p_value(single_gaps(only_first, only_second, 1000)) == pytest.approx(expected)


@pytest.mark.parametrize("gaps", [[2], [2, -2], [2, 2, 1, -1, 0], [-2, -2, -2, -1, -1, 1, 2], [2, 1] * 5])
def test_the_halves_of_a_pair_change_sign_together(gaps):
    totals = np.array(list(product((1, -1), repeat=len(gaps)))) @ gaps
    assert compute_p_value(np.array(gaps)) == pytest.approx(np.mean(abs(totals) >= abs(sum(gaps))))


def test_ten_thousand_pairs_do_not_overflow():
    assert compute_p_value(2 * single_gaps(5100, 4900, 10_000)) == pytest.approx(
        binomtest(5100, 10_000).pvalue
    )


def test_the_interval_is_bonett_and_prices():
    first, second = 2 / 23, 8 / 23
    margin = 1.959964 * ((first + second - (first - second) ** 2) / 23) ** 0.5
    estimate = estimate_difference(single_gaps(1, 7, 21), np.ones(21, dtype=int))
    assert estimate == pytest.approx((-6 / 21, first - second - margin, first - second + margin, 21))


def test_halves_that_always_go_together_count_once():
    gaps = single_gaps(9, 2, 40)
    alone, paired = estimate_difference(gaps, np.full(40, 1)), estimate_difference(2 * gaps, np.full(40, 2))
    assert paired[:3] == pytest.approx(alone[:3])


@pytest.mark.parametrize("size", [1, 2, 50])
@pytest.mark.parametrize("gap", [-1, 0, 1])
def test_an_extreme_difference_lies_inside_an_interval_that_has_a_width(size, gap):
    value, low, high, _ = estimate_difference(np.full(size, gap), np.full(size, 1))
    assert -1 <= low <= value <= high <= 1
    assert low < high


def test_holms_correction_keeps_the_order_and_stops_at_one():
    assert adjust_by_holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert adjust_by_holm([0.9, 0.6]) == [1, 1]
    assert adjust_by_holm([]) == []
