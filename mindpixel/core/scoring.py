"""Confidence intervals and significance tests for scores."""

from functools import lru_cache
from math import comb, hypot, sqrt
from statistics import NormalDist

# One tail of the 95% interval. "Above chance" is tested at this level, so that it agrees with the interval.
TAIL = 0.025


def wilson(correct: float, size: int, *, tries: int = 1) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a share, widened to hold for all of `tries` at once."""
    z = NormalDist().inv_cdf(1 - TAIL / tries)
    centre = correct + z * z / 2
    margin = z * sqrt(correct * (size - correct) / size + z * z / 4)
    low, high = (centre - margin) / (size + z * z), (centre + margin) / (size + z * z)
    return (0.0 if correct == 0 else low, 1.0 if correct == size else high)


def difference(first: tuple[int, int], second: tuple[int, int]) -> tuple[float, float]:
    """Return the 95% interval of the first share minus the second (Newcombe 1998, method 10).

    Each share is given as a count and a size.
    """
    first_share, second_share = first[0] / first[1], second[0] / second[1]
    first_low, first_high = wilson(*first)
    second_low, second_high = wilson(*second)
    gap = first_share - second_share
    low = gap - hypot(first_share - first_low, second_high - second_share)
    high = gap + hypot(first_high - first_share, second_share - second_low)
    return low, high


@lru_cache(maxsize=4096)
def p_value(correct: int, size: int) -> float:
    """Return the exact probability that tossing a coin gets at least `correct` of `size` answers right."""
    # Each binomial coefficient is worked out from the last, which keeps a whole release of 20,000 quick.
    ways, total = comb(size, correct), 0
    for right in range(correct, size + 1):
        total += ways
        ways = ways * (size - right) // (right + 1)
    return total / 2**size


def paired_p_value(only_first: int, only_second: int) -> float:
    """Return the p-value of McNemar's exact two-sided test, for two takers of the same battery.

    Each argument counts the items that only that taker got right.
    """
    return min(1.0, 2 * p_value(max(only_first, only_second), only_first + only_second))
