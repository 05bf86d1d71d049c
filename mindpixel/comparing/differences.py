"""The difference between two takers on the same questions, and the correction for testing many of them.

The functions take `gaps`, which has one entry for each independent unit: how many more of its questions the
first taker got right than the second. A unit is one question, or both halves of a pair.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from mindpixel.core import scoring
from mindpixel.core.metrics import Estimate, Numbers

Counts = NDArray[np.int64]

_Z = NormalDist().inv_cdf(1 - scoring.TAIL)


def estimate_difference(gaps: Counts, sizes: Counts) -> Estimate:
    """Return the difference in accuracy with its 95% interval. `sizes` counts each unit's questions.

    The interval is Wald's, after adding one unit that each taker wins outright. For single questions this is
    the interval of Bonett and Price (2012). Taking the variance over units allows for pairs.
    """
    largest = sizes.max()
    padded_gaps, padded_sizes = np.append(gaps, [largest, -largest]), np.append(sizes, [largest, largest])
    centre = padded_gaps.sum() / padded_sizes.sum()
    margin = _Z * np.sqrt(((padded_gaps - centre * padded_sizes) ** 2).sum()) / padded_sizes.sum()
    low, high = max(-1.0, float(centre - margin)), min(1.0, float(centre + margin))
    return Estimate(float(gaps.sum() / sizes.sum()), low, high, int(sizes.sum()))


def compute_p_value(gaps: Counts) -> float:
    """Return the exact two-sided probability of so large a total, if each gap's sign is a coin's toss.

    For single questions this is McNemar's exact test. The halves of a pair change sign together.
    """
    singles, doubles = int((abs(gaps) == 1).sum()), int((abs(gaps) == 2).sum())
    if not doubles:
        return scoring.paired_p_value(int((gaps > 0).sum()), int((gaps < 0).sum()))
    # The total is twice the sum of the positive gaps, less the sum of all their sizes.
    needed = (abs(int(gaps.sum())) + singles + 2 * doubles) // 2
    at_least = np.append(np.cumsum(_coin_distribution(singles)[::-1])[::-1], 0.0)
    singles_needed = np.clip(needed - 2 * np.arange(doubles + 1), 0, singles + 1)
    return min(1.0, 2 * float(_coin_distribution(doubles) @ at_least[singles_needed]))


def adjust_by_holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values after Holm's correction, which limits the chance of any false finding."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1.0, np.maximum.accumulate(scaled))
    return adjusted.tolist()


def _coin_distribution(tosses: int) -> Numbers:
    """Return the probability of each number of heads, from none to all."""
    log_factorials = np.append(0.0, np.cumsum(np.log(np.arange(1, tosses + 1))))
    return np.exp(log_factorials[-1] - log_factorials - log_factorials[::-1] - tosses * np.log(2))
