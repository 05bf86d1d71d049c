"""How well scores tell humans from machines: the AUC with its interval, and calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from mindpixel.core.agreement import Estimate
from mindpixel.judge.folds import Codes, Flags, fewest_groups

MIN_EACH = 3
MIN_GROUPS = 5
MIN_CALIBRATION = 30
RESAMPLES = 2000

_Z = 1.959964
_BINS = 10


@dataclass(frozen=True)
class Calibration:
    brier: float
    # The Brier score of always giving the share of humans.
    brier_of_base_rate: float
    # The mean gap between probability and outcome, over ten equal bins.
    error: float


def auc(scores: NDArray[np.float64], human: Flags, groups: Codes) -> Estimate:
    """The chance that a human outscores a machine, a tie counting half.

    The interval resamples whole groups. Near an AUC of 1 that alone gives almost no width however small the
    sample is, so it is widened to hold the score interval too.
    """
    humans, machines = int(human.sum()), int((~human).sum())
    if min(humans, machines) < MIN_EACH:
        return Estimate(None, None, f"Too little data: it needs {MIN_EACH} humans and {MIN_EACH} machines.")
    ranks = np.unique(scores, return_inverse=True)[1]
    value = _weighted_auc(ranks, human, np.ones(len(human)))
    if fewest_groups(groups, human) < MIN_GROUPS:
        return Estimate(value, None, f"An interval needs each kind of witness in {MIN_GROUPS} groups.")
    random, size = np.random.default_rng(0), groups.max() + 1
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    low, high = np.nanquantile([_weighted_auc(ranks, human, draw[groups]) for draw in draws], [0.025, 0.975])
    floor, ceiling = _lower_bound(value, humans, machines), 1 - _lower_bound(1 - value, humans, machines)
    return Estimate(value, (min(float(low), floor), max(float(high), ceiling)))


def calibration(probabilities: NDArray[np.float64], human: Flags) -> Calibration | None:
    if len(human) < MIN_CALIBRATION:
        return None
    gaps = probabilities - human
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    error = np.abs(np.bincount(bins, gaps)).sum() / len(human)
    return Calibration(float(np.mean(gaps**2)), float(human.var()), float(error))


def _weighted_auc(ranks: Codes, human: Flags, weights: NDArray[np.number]) -> float:
    humans, machines = np.bincount(ranks, weights * human), np.bincount(ranks, weights * ~human)
    pairs = humans.sum() * machines.sum()
    return float(humans @ (machines.cumsum() - machines / 2) / pairs) if pairs else np.nan


def _lower_bound(value: float, humans: int, machines: int) -> float:
    """The lowest AUC within 1.96 of its own standard errors of this one, by Hanley and McNeil's variance."""

    def excess(true: float) -> float:
        shared = ((humans + machines) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return value - true - _Z * np.sqrt(true * (1 - true) * (1 + shared) / (humans * machines))

    return float(optimize.brentq(excess, 0, min(value, 1 - 1e-12))) if value else 0.0
