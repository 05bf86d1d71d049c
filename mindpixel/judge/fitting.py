"""Fit the trained judge: a logistic regression on the features and on the TF-IDF of the n-grams.

Its output is calibrated on groups of conversations that were held out from the regression.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from mindpixel.judge.folds import FOLD_COUNT, count_groups_of_rarer_kind, split_into_folds
from mindpixel.judge.trained import standardise_features

# An n-gram that fewer groups used could be part of a name or a secret, and it would tell little anyway.
MIN_GROUPS_PER_NGRAM = 3
MAX_NGRAMS = 100_000

# This is scikit-learn's C. A higher value penalises large weights less.
_INVERSE_REGULARISATION = 10
# A row of n-gram values has length 1. At this scale, all the features together weigh about half as much.
_FEATURE_SCALE = 0.1
# Without a minimum, a small difference in a nearly constant feature would have a large effect.
_MIN_SPREAD = 0.05
# With few conversations, held-out scores can point the wrong way by chance. So the calibration's slope must
# be positive, and it is pulled towards 1.
_MIN_SLOPE = 0.05
_SLOPE_PENALTY = 0.25


@dataclass(frozen=True)
class TrainingData:
    """Labelled conversations as arrays, each with a row for each conversation."""

    features: NDArray[np.float64]
    ngram_counts: sparse.csr_array
    is_human: NDArray[np.bool_]
    groups: NDArray[np.intp]

    def select(self, rows: NDArray[np.bool_]) -> "TrainingData":
        """Return the conversations for which `rows` is true."""
        return TrainingData(
            self.features[rows], self.ngram_counts[rows], self.is_human[rows], self.groups[rows]
        )


@dataclass(frozen=True)
class Scaling:
    """Turns raw features and n-gram counts into the regression's inputs."""

    # Each feature's mean and standard deviation.
    mean: NDArray[np.float64]
    spread: NDArray[np.float64]
    # The n-grams that the regression uses, and their inverse document frequencies.
    ngram_columns: NDArray[np.intp]
    idf: NDArray[np.float64]

    def compute_tf_idf(self, data: TrainingData) -> sparse.csr_array:
        """Return the n-grams' TF-IDF, with each row scaled to length 1."""
        values = data.ngram_counts[:, self.ngram_columns].astype(np.float64)
        values.data = (1 + np.log(values.data)) * self.idf[values.indices]
        return normalize(values) if len(self.ngram_columns) else values

    def compute_inputs(self, data: TrainingData, feature_scale: float = 1) -> sparse.csr_array:
        """Return the standardised features, followed by the n-grams' TF-IDF."""
        features = feature_scale * standardise_features(data.features, self.mean, self.spread)
        return sparse.hstack([sparse.csr_array(features), self.compute_tf_idf(data)], format="csr")


@dataclass(frozen=True)
class Regression:
    """A fitted logistic regression. The features' weights come first, and then those of the n-grams."""

    scaling: Scaling
    weights: NDArray[np.float64]
    intercept: float

    def predict_log_odds(self, data: TrainingData) -> NDArray[np.float64]:
        """Return, for each conversation, the log-odds that its witness is a human."""
        return self.scaling.compute_inputs(data) @ self.weights + self.intercept


def fit_calibrated_regression(data: TrainingData) -> Regression:
    """Fit and calibrate a regression. The data must have at least two humans and two machines."""
    if count_groups_of_rarer_kind(data.groups, data.is_human) < FOLD_COUNT:
        # All the data may come from one room. Each conversation then counts as a group of its own.
        data = replace(data, groups=np.arange(len(data.is_human)))
    slope, shift = _fit_platt_scaling(predict_held_out(data), data.is_human)
    regression = _fit_regression(data)
    return Regression(regression.scaling, slope * regression.weights, slope * regression.intercept + shift)


def predict_held_out(data: TrainingData) -> NDArray[np.float64]:
    """Return each conversation's uncalibrated log-odds, from a regression fitted without its group."""
    log_odds = np.empty(len(data.is_human))
    for fold in split_into_folds(data.groups, data.is_human):
        log_odds[fold] = _fit_regression(data.select(~fold)).predict_log_odds(data.select(fold))
    return log_odds


def _fit_regression(data: TrainingData) -> Regression:
    scaling = _fit_scaling(data)
    model = LogisticRegression(
        C=_INVERSE_REGULARISATION, class_weight="balanced", solver="liblinear", random_state=0
    )
    model.fit(scaling.compute_inputs(data, _FEATURE_SCALE), data.is_human)
    weights = model.coef_[0]
    # The scale moves into the weights, so that scoring does not need to know it.
    weights[: len(scaling.mean)] *= _FEATURE_SCALE
    return Regression(scaling, weights, float(model.intercept_[0]))


def _fit_scaling(data: TrainingData) -> Scaling:
    row_count, ngram_count = data.ngram_counts.shape
    columns = _choose_ngram_columns(data)
    rows_per_ngram = np.bincount(data.ngram_counts.indices, minlength=ngram_count)[columns]
    features: Any = np.ma.masked_invalid(data.features)
    return Scaling(
        mean=features.mean(axis=0).filled(0),
        spread=np.maximum(features.std(axis=0).filled(1), _MIN_SPREAD),
        ngram_columns=columns,
        idf=1 + np.log((1 + row_count) / (1 + rows_per_ngram)),
    )


def _choose_ngram_columns(data: TrainingData) -> NDArray[np.intp]:
    """Return the columns of the n-grams that the most groups used, in ascending order."""
    row_count, ngram_count = data.ngram_counts.shape
    membership = sparse.csr_array((np.ones(row_count, np.float32), (data.groups, np.arange(row_count))))
    counts_by_group = membership @ data.ngram_counts
    groups_per_ngram = np.bincount(counts_by_group.indices, minlength=ngram_count)
    most_common = np.argsort(-groups_per_ngram, kind="stable")[:MAX_NGRAMS]
    return np.sort(most_common[groups_per_ngram[most_common] >= MIN_GROUPS_PER_NGRAM])


def _fit_platt_scaling(scores: NDArray[np.float64], is_human: NDArray[np.bool_]) -> tuple[float, float]:
    """Return the slope and the shift that turn these scores into calibrated log-odds.

    Platt's targets are a little inside 0 and 1, so that a small sample cannot give certainty.
    """
    human_count, machine_count = is_human.sum(), (~is_human).sum()
    targets = np.where(is_human, (human_count + 1) / (human_count + 2), 1 / (machine_count + 2))

    def loss_and_gradient(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        slope, shift = parameters
        log_odds = slope * scores + shift
        errors = special.expit(log_odds) - targets
        cross_entropy = (np.logaddexp(0, log_odds) - targets * log_odds).sum()
        loss = cross_entropy + _SLOPE_PENALTY * (slope - 1) ** 2 / 2
        return loss, np.array([errors @ scores + _SLOPE_PENALTY * (slope - 1), errors.sum()])

    bounds = [(_MIN_SLOPE, None), (None, None)]
    slope, shift = optimize.minimize(loss_and_gradient, [1, 0], jac=True, bounds=bounds).x
    return float(slope), float(shift)
