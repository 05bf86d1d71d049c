"""Measure how far voters agree beyond chance: Fleiss' kappa, Krippendorff's alpha and Gwet's AC1.

Each statistic is (observed - chance) / (1 - chance), where `observed` is the share of pairs of votes on one
item that agree. They differ in how they estimate chance. The forms for unequal numbers of voters, and the
variances, are Gwet's, as in the irrCAC package: a statistic is linearised into one term per item, and the
items are treated as a sample.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]

# One tail of a 95% interval.
_TAIL = 0.025
# A smaller variance is only rounding error.
_MIN_VARIANCE = 1e-20
# The highest kappa that has each name.
_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))
_UNANIMOUS_REASON = "Every vote compared gives the same answer, so agreement cannot be told from chance."

TITLES = {
    "fleiss_kappa": "Fleiss’ kappa",
    "krippendorff_alpha": "Krippendorff’s alpha",
    "gwet_ac1": "Gwet’s AC1",
}


@dataclass(frozen=True)
class Estimate:
    """A statistic and its 95% interval. `reason` says why either is missing, and is otherwise empty."""

    value: float | None
    interval: tuple[float, float] | None
    reason: str = ""


@dataclass(frozen=True)
class Agreement:
    """The three statistics for one table of votes.

    `raw` is the mean share of agreeing pairs on an item, with no correction for chance. `items` counts the
    items that have a vote.
    """

    fleiss_kappa: Estimate
    krippendorff_alpha: Estimate
    gwet_ac1: Estimate
    raw: float | None
    items: int
    votes: int


class _Table:
    """The rows of counts that have at least `min_votes` votes. Each row stands for `repeats` items."""

    def __init__(self, counts: Floats, repeats: Floats, *, min_votes: int) -> None:
        keep = (counts.sum(axis=1) >= min_votes) & (repeats > 0)
        self.counts, self.repeats = counts[keep], repeats[keep]
        self.items = int(self.repeats.sum())
        self.votes = self.counts.sum(axis=1)
        self.shares = self.counts / self.votes[:, None]
        pairs = self.votes * (self.votes - 1)
        self.agreeing_share = (self.counts * (self.counts - 1)).sum(axis=1) / np.maximum(pairs, 1)
        self.unanimous = np.count_nonzero(self.counts.sum(axis=0)) < 2

    def mean(self, values: Floats) -> Floats:
        """Return the mean over items, given a value for each row."""
        return self.repeats @ values / self.items


def measure(counts: ArrayLike, *, repeats: ArrayLike | None = None) -> Agreement:
    """Measure agreement in a table with a row for each item and a column for each answer.

    `repeats` says how many items have each row, so a grouped table gives the same result as the expanded one.

    For Fleiss' kappa (Fleiss 1971), chance is the probability that two votes drawn from the overall shares
    agree. AC1 (Gwet 2008) assumes that only hard items are answered at random, so it stays high when most
    votes give one answer.
    """
    rows, row_repeats = _validate_table(counts, repeats)
    voted, paired = _Table(rows, row_repeats, min_votes=1), _Table(rows, row_repeats, min_votes=2)
    votes = int(voted.repeats @ voted.votes)
    if not paired.items:
        reason = "No item has two votes to compare." if votes else "There are no votes."
        missing = Estimate(None, None, reason)
        return Agreement(missing, missing, missing, None, voted.items, votes)

    raw = float(paired.mean(paired.agreeing_share))
    shares = voted.mean(voted.shares)
    kappa = alpha = Estimate(None, None, _UNANIMOUS_REASON)
    ac1 = Estimate(None, None, "There is only one possible answer.")
    if not voted.unanimous:
        kappa = _estimate_kappa_or_ac1(voted, raw, paired.items, chance_by_answer=shares)
    if not paired.unanimous:
        alpha = _estimate_alpha(paired)
    if len(shares) > 1:
        ac1 = _estimate_kappa_or_ac1(
            voted, raw, paired.items, chance_by_answer=(1 - shares) / (len(shares) - 1)
        )
    return Agreement(kappa, alpha, ac1, raw, voted.items, votes)


def label(kappa: float) -> str:
    """Return the name of a kappa on the scale of Viera and Garrett (2005), which uses two decimals."""
    kappa = round(kappa, 2)
    if kappa < 0:
        return "less than chance agreement"
    if kappa == 0:
        return "chance agreement"
    return next((name for highest, name in _BANDS if kappa <= highest), "almost perfect") + " agreement"


def _validate_table(counts: ArrayLike, repeats: ArrayLike | None) -> tuple[Floats, Floats]:
    """Return the counts and repeats as arrays, or raise `ValueError` if they are malformed."""
    rows = np.asarray(counts, dtype=np.float64)
    if rows.shape == (0,):
        rows = rows.reshape(0, 0)
    if rows.ndim != 2:
        raise ValueError("counts must have a row for each item and a column for each answer.")
    row_repeats = np.ones(len(rows)) if repeats is None else np.asarray(repeats, dtype=np.float64)
    if row_repeats.shape != (len(rows),):
        raise ValueError("repeats must have one number for each row of counts.")
    for values in (rows, row_repeats):
        if not np.all(np.isfinite(values) & (values >= 0) & (values == np.floor(values))):
            raise ValueError("counts and repeats must be whole numbers, zero or more.")
    return rows, row_repeats


def _estimate_kappa_or_ac1(
    table: _Table, observed: float, paired_items: int, *, chance_by_answer: Floats
) -> Estimate:
    """Estimate kappa or AC1, which differ only in `chance_by_answer`.

    Every item has the same weight. An item with a single vote affects only the chance term.
    """
    item_chance = table.shares @ chance_by_answer
    chance = float(table.mean(item_chance))
    value = (observed - chance) / (1 - chance)
    excess = (table.agreeing_share - chance) * (table.votes >= 2) * table.items / paired_items
    terms = (excess - 2 * (1 - value) * (item_chance - chance)) / (1 - chance)
    return _add_interval(value, chance, table, terms - value, paired_items)


def _estimate_alpha(table: _Table) -> Estimate:
    """Estimate Krippendorff's nominal alpha.

    Every vote has the same weight, and the chance term draws votes without replacement.
    """
    mean_votes = float(table.mean(table.votes))
    relative_size = table.votes / mean_votes
    item_chance = table.shares @ table.mean(table.counts) / mean_votes
    chance = float(table.mean(relative_size * item_chance))
    pooled = float(table.mean(relative_size * table.agreeing_share))
    observed = pooled + (1 - pooled) / (table.items * mean_votes)
    uncorrected = (pooled - chance) / (1 - chance)
    excess = relative_size * table.agreeing_share - observed * (relative_size - 1) - chance
    terms = (excess - 2 * (1 - uncorrected) * relative_size * (item_chance - chance)) / (1 - chance)
    return _add_interval((observed - chance) / (1 - chance), chance, table, terms - uncorrected, table.items)


def _add_interval(
    value: float, chance: float, table: _Table, deviations: Floats, paired_items: int
) -> Estimate:
    """Return the value with its 95% interval, from how far each row's term lies from the statistic."""
    if paired_items < 2:
        return Estimate(value, None, "An interval needs two items that each have two votes.")
    variance = float(table.mean(deviations**2)) / (table.items - 1)
    if variance > _MIN_VARIANCE:
        margin = float(stdtrit(table.items - 1, 1 - _TAIL)) * variance**0.5
        low, high = value - margin, value + margin
    else:
        # When all items are alike the variance is zero, which would claim certainty. An exact binomial bound
        # gives the share of different items that the sample could have missed. The voters on those items
        # may agree fully or not at all.
        missed = 1 - _TAIL ** (1 / paired_items)
        low, high = value - missed * (value + chance / (1 - chance)), value + missed * (1 - value)
    return Estimate(value, (min(max(low, -1.0), value), max(min(high, 1.0), value)))
