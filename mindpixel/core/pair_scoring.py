"""Scoring pairs of questions. A pair is right only when both of its halves are."""

from collections import defaultdict
from collections.abc import Sequence

# A coin gets both halves right this often. A taker who leans does worse, and a constant answer gets none.
PAIR_CHANCE = 0.25

# The positions of a pair's yes half and no half, counted from 0.
Pair = tuple[int, int]


def find_pairs(names: Sequence[str | None], key: Sequence[bool]) -> list[Pair]:
    """Return the complete pairs: two items that share a name, and have opposite answers."""
    positions_by_name = defaultdict(list)
    for position, name in enumerate(names):
        if name:
            positions_by_name[name].append(position)
    twos = (positions for positions in positions_by_name.values() if len(positions) == 2)
    return [(one, other) if key[one] else (other, one) for one, other in twos if key[one] != key[other]]


def count_right_pairs(pairs: Sequence[Pair], correct: Sequence[bool]) -> int:
    return sum(correct[yes] and correct[no] for yes, no in pairs)


def pair_p_values(right: int, size: int) -> tuple[float, float]:
    """Return the probabilities that a coin gets at least this many pairs right, and at most this many."""
    from scipy.special import bdtr, bdtrc  # SciPy is slow to import, and most requests never need it.

    return float(bdtrc(right - 1, size, PAIR_CHANCE)), float(bdtr(right, size, PAIR_CHANCE))
