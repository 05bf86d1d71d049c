"""Measure how well scores tell humans from machines, by the AUC and by calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from mindpixel.core.agreement import Estimate
from mindpixel.judge.folds import count_groups_of_rarer_kind

MIN_WITNESSES_PER_KIND = 3
MIN_GROUPS_FOR_INTERVAL = 5
MIN_CONVERSATIONS_FOR_CALIBRATION = 30
BOOTSTRAP_RESAMPLES = 2000

# A 95% interval reaches this many standard errors to each side.
_Z_95 = 1.959964
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Calibration:
    """How close probabilities came to what the witnesses really were. Lower is better for every field."""

    # The Brier score is the mean squared gap between probability and outcome.
    brier: float
    # The Brier score of a judge that always answers with the share of humans.
    brier_of_base_rate: float
    # The mean gap between probability and outcome, over bins of equal width.
    error: float


def estimate_auc(
    scores: NDArray[np.float64], is_human: NDArray[np.bool_], groups: NDArray[np.intp]
) -> Estimate:
    """Return the AUC with its 95% interval. It is the chance that a human scores higher than a machine.

    A tie counts as half. The interval comes from resampling whole groups. Near an AUC of 1, that gives almost
    no width however small the sample is, so the interval is widened to include the score interval too.
    """
    human_count, machine_count = int(is_human.sum()), int((~is_human).sum())
    if min(human_count, machine_count) < MIN_WITNESSES_PER_KIND:
        needed = f"{MIN_WITNESSES_PER_KIND} humans and {MIN_WITNESSES_PER_KIND} machines"
        return Estimate(None, None, f"Too little data: it needs {needed}.")
    _, ranks = np.unique(scores, return_inverse=True)
    auc = _compute_weighted_auc(ranks, is_human, np.ones(len(is_human)))
    if count_groups_of_rarer_kind(groups, is_human) < MIN_GROUPS_FOR_INTERVAL:
        reason = f"An interval needs each kind of witness in {MIN_GROUPS_FOR_INTERVAL} groups."
        return Estimate(auc, None, reason)
    bootstrap_low, bootstrap_high = _bootstrap_interval(ranks, is_human, groups)
    score_low = _score_interval_low(auc, human_count, machine_count)
    score_high = 1 - _score_interval_low(1 - auc, human_count, machine_count)
    return Estimate(auc, (min(bootstrap_low, score_low), max(bootstrap_high, score_high)))


def measure_calibration(
    probabilities: NDArray[np.float64], is_human: NDArray[np.bool_]
) -> Calibration | None:
    """Compare the probabilities of a human with the truth, or return None if there are too few."""
    if len(is_human) < MIN_CONVERSATIONS_FOR_CALIBRATION:
        return None
    gaps = probabilities - is_human
    bins = np.minimum((probabilities * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return Calibration(
        brier=float(np.mean(gaps**2)),
        brier_of_base_rate=float(is_human.var()),
        error=float(np.abs(np.bincount(bins, gaps)).sum() / len(is_human)),
    )


def _compute_weighted_auc(
    ranks: NDArray[np.intp], is_human: NDArray[np.bool_], weights: NDArray[np.number]
) -> float:
    """Return the AUC when each conversation counts as often as its weight, or NaN if a kind is missing."""
    humans_at_rank = np.bincount(ranks, weights * is_human)
    machines_at_rank = np.bincount(ranks, weights * ~is_human)
    pair_count = humans_at_rank.sum() * machines_at_rank.sum()
    if not pair_count:
        return np.nan
    machines_beaten_at_rank = machines_at_rank.cumsum() - machines_at_rank / 2
    return float(humans_at_rank @ machines_beaten_at_rank / pair_count)


def _bootstrap_interval(
    ranks: NDArray[np.intp], is_human: NDArray[np.bool_], groups: NDArray[np.intp]
) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    group_count = groups.max() + 1
    aucs = []
    for _ in range(BOOTSTRAP_RESAMPLES):
        times_drawn = np.bincount(rng.integers(group_count, size=group_count), minlength=group_count)
        aucs.append(_compute_weighted_auc(ranks, is_human, times_drawn[groups]))
    low, high = np.nanquantile(aucs, [0.025, 0.975])
    return float(low), float(high)


def _score_interval_low(auc: float, human_count: int, machine_count: int) -> float:
    """Return the lowest true AUC that is within 1.96 of its own standard errors of the observed one.

    The standard error comes from Hanley and McNeil's variance.
    """
    if not auc:
        return 0.0

    def gap_beyond_margin(true_auc: float) -> float:
        mean_count = (human_count + machine_count) / 2
        inflation = (mean_count - 1) * ((1 - true_auc) / (2 - true_auc) + true_auc / (1 + true_auc))
        variance = true_auc * (1 - true_auc) * (1 + inflation) / (human_count * machine_count)
        return auc - true_auc - _Z_95 * np.sqrt(variance)

    # The search stops short of 1, where the variance is zero and a perfect AUC would be its own bound.
    return float(optimize.brentq(gap_beyond_margin, 0, min(auc, 1 - 1e-12)))
