from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import binomtest, fisher_exact, norm
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, roc_auc_score

from mindpixel.core import metrics, scoring


def simulate(rng, size, *, yes_share=0.5, separation=1.0, lean=0.0, sharpness=1.0):
    key = np.arange(size) < size * yes_share
    evidence = rng.normal(size=size) + np.where(key, separation, -separation) / 2 + lean
    return key, (evidence > 0).astype(float), 1 / (1 + np.exp(-sharpness * evidence))


def test_the_figures_agree_with_scikit_learn():
    key, answers, probabilities = simulate(np.random.default_rng(1), 300, yes_share=0.7, lean=0.5)
    probabilities = probabilities.round(1)
    assert metrics.balanced_accuracy(key, answers).value == pytest.approx(
        balanced_accuracy_score(key, answers)
    )
    assert metrics.auc(key, probabilities).value == pytest.approx(roc_auc_score(key, probabilities))
    assert metrics.brier(key, probabilities).value == pytest.approx(brier_score_loss(key, probabilities))


def test_d_prime_on_worked_counts():
    key = np.arange(100) < 50
    answers = metrics.to_numbers([True] * 40 + [False] * 10 + [True] * 15 + [False] * 30 + [None] * 5)
    estimate = metrics.d_prime(key, answers)
    assert estimate.value == pytest.approx(norm.ppf(40.5 / 51) - norm.ppf(15.5 / 46))
    assert estimate.size == 95


@pytest.mark.parametrize("answer", [True, False])
def test_a_constant_answer_shows_no_knowledge_of_an_unbalanced_set(answer):
    key = np.arange(1000) < 900
    answers = metrics.to_numbers([answer] * 1000)
    assert metrics.balanced_accuracy(key, answers).value == 0.5
    assert metrics.d_prime(key, answers).value == 0
    assert metrics.chance_p_value(key, answers) == pytest.approx(1)


def test_a_figure_that_is_undefined_is_none():
    only_yes, nothing = np.ones(4, bool), metrics.to_numbers([None] * 4)
    assert metrics.balanced_accuracy(only_yes, np.ones(4)) is None
    assert metrics.auc(only_yes, np.ones(4)) is None
    key = np.arange(4) < 2
    assert [figure(key, nothing) for figure in (metrics.d_prime, metrics.auc, metrics.brier)] == [None] * 3
    assert metrics.balanced_accuracy(key, nothing).value == 0


def test_perfect_probabilities_still_have_intervals():
    key = np.arange(20) < 10
    area, error = metrics.auc(key, key.astype(float)), metrics.brier(key, key.astype(float))
    assert 0.7 < area.low < area.value == area.high == 1
    assert 0 == error.low == error.value < error.high < 0.3


@pytest.mark.parametrize(
    "taker", [{"separation": 0}, {"separation": 1, "lean": 0.8}, {"separation": 3, "sharpness": 5}]
)
def test_the_intervals_hold_the_true_values(taker):
    rng = np.random.default_rng(2)
    key, answers, probabilities = simulate(rng, 200_000, yes_share=0.66, **taker)
    truths = {
        metrics.balanced_accuracy: balanced_accuracy_score(key, answers),
        metrics.d_prime: taker["separation"],
        metrics.auc: NormalDist().cdf(taker["separation"] / 2**0.5),
        metrics.brier: brier_score_loss(key, probabilities),
    }
    samples = [simulate(rng, 100, yes_share=0.66, **taker) for _ in range(400)]
    for figure, truth in truths.items():
        column = 2 if figure in (metrics.auc, metrics.brier) else 1
        estimates = [figure(sample[0], sample[column]) for sample in samples]
        assert np.mean([each.low <= truth <= each.high for each in estimates]) >= 0.92, figure.__name__


def test_the_chance_test_is_a_coin_when_balanced_and_fishers_when_not():
    key, answers, _ = simulate(np.random.default_rng(3), 200, separation=0.4)
    assert metrics.chance_p_value(key, answers) == scoring.p_value(int((key == answers).sum()), 200)
    key, answers, _ = simulate(np.random.default_rng(3), 200, separation=0.4, yes_share=0.8)
    table = [[np.sum((key == truth) & (answers == said)) for said in (1, 0)] for truth in (1, 0)]
    assert metrics.chance_p_value(key, answers) == pytest.approx(fisher_exact(table, "greater").pvalue)


def test_a_guesser_who_leans_is_rarely_called_above_chance():
    rng = np.random.default_rng(4)
    samples = [simulate(rng, 300, yes_share=0.8, separation=0, lean=1) for _ in range(400)]
    assert np.mean([metrics.chance_p_value(*sample[:2]) <= scoring.TAIL for sample in samples]) <= 0.04


def test_the_coin_test_is_exact_on_a_whole_release():
    assert scoring.p_value(10_150, 20_000) == pytest.approx(
        binomtest(10_150, 20_000, alternative="greater").pvalue
    )


@pytest.mark.parametrize(
    "table", [[[1, 0], [0, 2]], [[0, 5], [3, 0]], [[40, 1], [2, 9]], [[7100, 6900], [2950, 3050]]]
)
def test_fishers_test_agrees_with_scipy_at_every_size(table):
    counts = np.ravel(table)
    key, answers = np.repeat([True, True, False, False], counts), np.repeat([1.0, 0, 1, 0], counts)
    assert metrics.chance_p_value(key, answers) == pytest.approx(
        fisher_exact(table, "greater").pvalue, rel=1e-6, abs=0
    )
