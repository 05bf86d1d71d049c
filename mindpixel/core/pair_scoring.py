"""Scoring pairs of questions. A pair is right only when both of its halves are."""

from collections.abc import Sequence

# A coin gets both halves right this often. A taker who leans does worse, and a constant answer gets none.
PAIR_CHANCE = 0.25


def count_right_pairs(pairs: Sequence[tuple[int, int]], correct: Sequence[bool]) -> int:
    """Return how many pairs are right. Each pair is the indexes of its halves in `correct`."""
    return sum(correct[yes] and correct[no] for yes, no in pairs)


def pair_p_values(right: int, size: int) -> tuple[float, float]:
    """Return the probabilities that a coin gets at least this many pairs right, and at most this many."""
    from scipy.special import bdtr, bdtrc  # SciPy is slow to import, and most requests never need it.

    return float(bdtrc(right - 1, size, PAIR_CHANCE)), float(bdtr(right, size, PAIR_CHANCE))
