"""Logistic regression on the features and the n-grams' TF-IDF, calibrated on held-out groups."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from mindpixel.judge.folds import FOLDS, Codes, Flags, fewest_groups, held_out
from mindpixel.judge.trained import standardise

Floats = NDArray[np.float64]

# An n-gram from fewer groups could be part of a name or a secret, and tells little anyway.
MIN_GROUPS = 3
MAX_NGRAMS = 100_000

_FREEDOM = 10
# A row of n-grams has length 1. At this scale the features together weigh about half as much.
_FEATURE_SCALE = 0.1
# A mostly constant feature would otherwise make much of any small difference.
_MIN_SPREAD = 0.05
# With few conversations, held-out scores can point the wrong way by chance.
_MIN_SLOPE = 0.05
_SLOPE_PRIOR = 0.25


@dataclass(frozen=True)
class Sample:
    """A row a conversation."""

    features: Floats
    counts: sparse.csr_array
    human: Flags
    groups: Codes

    def __getitem__(self, rows: Flags) -> "Sample":
        return Sample(self.features[rows], self.counts[rows], self.human[rows], self.groups[rows])


@dataclass(frozen=True)
class Scaling:
    mean: Floats
    spread: Floats
    columns: Codes
    rarity: Floats

    def ngrams(self, sample: Sample) -> sparse.csr_array:
        values = sample.counts[:, self.columns].astype(np.float64)
        values.data = (1 + np.log(values.data)) * self.rarity[values.indices]
        return normalize(values) if len(self.columns) else values

    def matrix(self, sample: Sample, scale: float = 1) -> sparse.csr_array:
        features = sparse.csr_array(scale * standardise(sample.features, self.mean, self.spread))
        return sparse.hstack([features, self.ngrams(sample)], format="csr")


@dataclass(frozen=True)
class Fit:
    """The weights are for the features, then for the n-grams."""

    scaling: Scaling
    weights: Floats
    intercept: float

    def log_odds(self, sample: Sample) -> Floats:
        return self.scaling.matrix(sample) @ self.weights + self.intercept


def fit(sample: Sample) -> Fit:
    """Needs two conversations of each kind."""
    if fewest_groups(sample.groups, sample.human) < FOLDS:
        # One room may be all there is.
        sample = replace(sample, groups=np.arange(len(sample.human)))
    unseen = np.empty(len(sample.human))
    for rows in held_out(sample.groups, sample.human):
        unseen[rows] = _regress(sample[~rows]).log_odds(sample[rows])
    slope, shift = _calibrate(unseen, sample.human)
    whole = _regress(sample)
    return Fit(whole.scaling, slope * whole.weights, slope * whole.intercept + shift)


def _regress(sample: Sample) -> Fit:
    scaling = _scaling(sample)
    model = LogisticRegression(C=_FREEDOM, class_weight="balanced", solver="liblinear", random_state=0)
    weights = model.fit(scaling.matrix(sample, _FEATURE_SCALE), sample.human).coef_[0]
    weights[: len(scaling.mean)] *= _FEATURE_SCALE
    return Fit(scaling, weights, float(model.intercept_[0]))


def _scaling(sample: Sample) -> Scaling:
    size, width = sample.counts.shape
    members = sparse.csr_array((np.ones(size, np.float32), (sample.groups, np.arange(size))))
    groups_with = np.bincount((members @ sample.counts).indices, minlength=width)
    commonest = np.argsort(-groups_with, kind="stable")[:MAX_NGRAMS]
    columns = np.sort(commonest[groups_with[commonest] >= MIN_GROUPS])
    rarity = 1 + np.log((1 + size) / (1 + np.bincount(sample.counts.indices, minlength=width)[columns]))
    features: Any = np.ma.masked_invalid(sample.features)
    spread = np.maximum(features.std(axis=0).filled(1), _MIN_SPREAD)
    return Scaling(features.mean(axis=0).filled(0), spread, columns, rarity)


def _calibrate(scores: Floats, human: Flags) -> tuple[float, float]:
    """Platt scaling. Its softened targets keep a small sample from giving certainty."""
    humans, machines = human.sum(), (~human).sum()
    target = np.where(human, (humans + 1) / (humans + 2), 1 / (machines + 2))

    def loss(point: Floats) -> tuple[float, Floats]:
        slope, shift = point
        log_odds = slope * scores + shift
        errors = special.expit(log_odds) - target
        value = (np.logaddexp(0, log_odds) - target * log_odds).sum() + _SLOPE_PRIOR * (slope - 1) ** 2 / 2
        return value, np.array([errors @ scores + _SLOPE_PRIOR * (slope - 1), errors.sum()])

    slope, shift = optimize.minimize(loss, [1, 0], jac=True, bounds=[(_MIN_SLOPE, None), (None, None)]).x
    return float(slope), float(shift)
