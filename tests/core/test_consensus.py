import tracemalloc
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit

from mindpixel.core.consensus import Consensus, fit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


class Crowd(NamedTuple):
    items: np.ndarray
    voters: np.ndarray
    answers: np.ndarray
    truth: np.ndarray

    def fit(self, **options) -> Consensus:
        return fit(*self[:3], n_items=len(self.truth), n_voters=self.voters.max() + 1, **options)

    def accuracy(self, **options) -> float:
        return np.mean((self.fit(**options).probability > 0.5) == self.truth)

    def majority_accuracy(self) -> float:
        share = np.bincount(self.items, self.answers) / np.bincount(self.items)
        return np.mean(np.where(share == 0.5, 0.5, (share > 0.5) == self.truth))


def simulate(
    *, n_items=1000, per_item=5, n_voters=50, yes_share=0.5, skill=(0.55, 0.95), spread=0.0, tail=0.0
):
    """`spread` varies the items' difficulty, which correlates errors; `tail` skews voters' activity."""
    rng = np.random.default_rng(0)
    truth = rng.random(n_items) < yes_share
    activity = np.arange(1.0, n_voters + 1) ** -tail
    drawn = rng.choice(n_voters, n_items * per_item, p=activity / activity.sum())
    items, voters = np.divmod(np.unique(np.repeat(np.arange(n_items), per_item) * n_voters + drawn), n_voters)
    clarity = np.where(truth, 1, -1) + spread * rng.normal(size=n_items)
    says_yes = expit(logit(rng.uniform(*skill, n_voters))[voters] * clarity[items])
    return Crowd(items, voters, rng.random(len(items)) < says_yes, truth)


def everyone_votes(truth: np.ndarray, says_yes: np.ndarray) -> Crowd:
    items, voters = np.indices(says_yes.shape).reshape(2, -1)
    return Crowd(items, voters, np.random.default_rng(1).random(len(items)) < says_yes.ravel(), truth)


def add_attackers(crowd: Crowd, attack: str, votes_each: int) -> Crowd:
    """Add voters who cast 60% of all votes."""
    rng = np.random.default_rng(2)
    n_attackers = round(1.5 * len(crowd.items) / votes_each)
    items = np.concatenate(
        [rng.choice(len(crowd.truth), votes_each, replace=False) for _ in range(n_attackers)]
    )
    voters = crowd.voters.max() + 1 + np.repeat(np.arange(n_attackers), votes_each)
    answers = {"random": rng.random(len(items)) < 0.5, "yes": items >= 0, "wrong": ~crowd.truth[items]}[
        attack
    ]
    return Crowd(*map(np.concatenate, zip(crowd[:3], (items, voters, answers), strict=True)), crowd.truth)


def first_known(crowd: Crowd, count: int) -> np.ndarray:
    return np.where(np.arange(len(crowd.truth)) < count, crowd.truth, -1).astype(np.int8)


def fit_rows(rows, n_items, n_voters, **options) -> Consensus:
    items, voters, answers = np.array(rows, dtype=int).reshape(-1, 3).T
    return fit(items, voters, answers == 1, n_items=n_items, n_voters=n_voters, **options)


@pytest.mark.parametrize(
    ("shape", "gain"),
    [
        ({}, 0.015),
        ({"yes_share": 0.1}, 0.04),
        ({"n_voters": 500, "tail": 1.2}, 0.0),
        ({"n_items": 300, "per_item": 40, "n_voters": 25, "skill": (0.45, 0.75)}, 0.02),
        ({"n_voters": 20_000}, -0.01),
        ({"per_item": 12, "spread": 0.8}, -0.005),
    ],
    ids=["plain", "skewed", "heavy-tailed", "dense and weak", "one vote each", "correlated"],
)
def test_accuracy_against_majority_vote(shape, gain):
    crowd = simulate(**shape)
    assert crowd.accuracy() >= crowd.majority_accuracy() + gain


def test_reliability_is_learned_apart_for_yes_and_no():
    sensitivity, specificity = [0.95, 0.6, 0.85, 0.8, 0.9, 0.75], [0.6, 0.95, 0.85, 0.8, 0.9, 0.75]
    truth = np.arange(4000) % 3 == 0
    result = everyone_votes(truth, np.where(truth[:, None], sensitivity, 1 - np.array(specificity))).fit()
    assert result.sensitivity == pytest.approx(sensitivity, abs=0.03)
    assert result.specificity == pytest.approx(specificity, abs=0.03)
    assert result.weight == pytest.approx(logit(result.sensitivity) + logit(result.specificity))


@pytest.mark.parametrize(("shape", "caution"), [({}, 0.06), ({"per_item": 12, "spread": 0.8}, 0.13)])
def test_probabilities_err_only_towards_caution(shape, caution):
    crowd = simulate(n_items=5000, **shape)
    probability = crowd.fit().probability
    confidence, right = np.maximum(probability, 1 - probability), (probability > 0.5) == crowd.truth
    for band in np.array_split(np.argsort(confidence), 3):
        assert -0.01 < right[band].mean() - confidence[band].mean() < caution


def test_a_few_voters_who_err_together_do_not_take_over():
    rng = np.random.default_rng(3)
    truth = rng.random(2000) < 0.3
    says_yes = np.where(truth[:, None], 0.8, 0.2) * np.ones(16)
    says_yes[:, :4] = np.where(truth | (rng.random(2000) < 0.3), 0.98, 0.02)[:, None]
    assert everyone_votes(truth, says_yes).accuracy() > 0.97


@pytest.mark.parametrize("votes_each", [100, 20, 5])
@pytest.mark.parametrize(("attack", "known"), [("random", 0), ("yes", 50), ("wrong", 50)])
def test_a_hostile_majority_costs_little(attack, known, votes_each):
    crowd = simulate()
    known = first_known(crowd, known)
    assert add_attackers(crowd, attack, votes_each).accuracy(known=known) > crowd.accuracy(known=known) - 0.02


def test_a_weak_crowd_diluted_by_random_voters_is_still_heard():
    crowd = simulate(n_items=200, per_item=60, n_voters=40, skill=(0.5, 0.7))
    diluted = add_attackers(crowd, "random", 100)
    assert diluted.accuracy() > max(0.8, diluted.majority_accuracy())


@pytest.mark.parametrize("attack", ["yes", "wrong"])
def test_a_voter_no_better_than_chance_has_no_weight(attack):
    crowd = simulate(skill=(0.75, 0.95))
    weight = add_attackers(crowd, attack, 100).fit(known=first_known(crowd, 50)).weight
    assert weight[:50].min() > 1
    assert not weight[50:].any()


def test_a_contrary_voter_is_not_read_backwards():
    rows = [(item, voter, (item % 2 == 0) != (voter == 0)) for item in range(40) for voter in range(5)]
    result = fit_rows([*rows, (40, 0, 1), (41, 0, 0)], 43, 5)
    assert result.probability[40:].tolist() == [0.5] * 3
    assert max(result.sensitivity[0], result.specificity[0]) < 0.1


def test_a_wrong_anchor_is_kept_only_when_clamped():
    crowd = simulate(n_items=100, per_item=8, n_voters=20, skill=(0.9, 0.99))
    known = first_known(crowd, 10)
    known[0] = 1 - known[0]
    clamped, free = (crowd.fit(known=known, clamp=clamp).probability for clamp in (True, False))
    assert clamped[:10].tolist() == known[:10].tolist()
    assert free[0] == pytest.approx(float(crowd.truth[0]), abs=0.05)
    assert clamped[10:].tolist() == free[10:].tolist()


def test_newcomers_can_overturn_an_anchor():
    rows = [(0, voter, 0) for voter in range(5)]
    assert fit_rows(rows, 1, 5, known=np.array([1], dtype=np.int8), clamp=False).probability[0] < 0.2


@pytest.mark.parametrize("spread", [0.0, 1.0])
def test_order_of_votes_and_naming_of_answers_do_not_matter(spread):
    crowd = simulate(per_item=10, yes_share=0.3, spread=spread)
    known = first_known(crowd, 20)
    result = crowd.fit(known=known)
    order = np.random.default_rng(4).permutation(len(crowd.items))
    shuffled = Crowd(*(column[order] for column in crowd[:3]), crowd.truth).fit(known=known)
    for ours, theirs in zip(astuple(result), astuple(shuffled), strict=True):
        assert ours.tolist() == theirs.tolist()
    swapped = crowd._replace(answers=~crowd.answers).fit(known=np.where(known < 0, known, 1 - known))
    assert 1 - swapped.probability == pytest.approx(result.probability, abs=1e-6)
    assert swapped.specificity == pytest.approx(result.sensitivity, abs=1e-6)


@pytest.mark.parametrize(("n_items", "n_voters"), [(0, 0), (1, 0), (0, 2), (3, 2)])
def test_no_votes_give_one_half(n_items, n_voters):
    result = fit_rows([], n_items, n_voters)
    assert result.probability.tolist() == [0.5] * n_items
    assert result.weight.shape == (n_voters,)


def test_five_unanimous_newcomers_are_convincing():
    assert 0.9 < fit_rows([(0, voter, 1) for voter in range(5)], 1, 5).probability[0] < 0.99


def test_a_tie_is_exactly_one_half():
    assert fit_rows([(0, voter, voter % 2) for voter in range(4)], 1, 4).probability[0] == 0.5


@pytest.mark.parametrize("n_voters", [1, 200])
def test_a_lone_vote_is_believed_a_little(n_voters):
    answers = np.arange(200) >= 10
    result = fit_rows([(item, item % n_voters, answers[item]) for item in range(200)], 200, n_voters)
    assert result.probability == pytest.approx(np.where(answers, 0.68, 0.32), abs=0.02)


@pytest.mark.parametrize("n_items", [3, 20, 500])
def test_a_crowd_that_always_says_yes_is_believed(n_items):
    assert everyone_votes(np.ones(n_items), np.ones((n_items, 5))).fit().probability.min() > 0.85


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 7), st.integers(0, 1)), max_size=50),
    st.lists(st.integers(-1, 1), min_size=6, max_size=6),
)
def test_any_small_input_gives_figures_in_range(rows, known):
    result = fit_rows(rows, 6, 8, known=np.array(known, dtype=np.int8), clamp=False)
    for values in (result.probability, result.sensitivity, result.specificity):
        assert np.all((values > 0) & (values < 1))
    assert np.all(result.weight >= 0)
    assert not result.weight[result.sensitivity + result.specificity <= 1].any()


@pytest.mark.parametrize(
    ("rows", "known"),
    [([(2, 0, 1)], None), ([(0, 2, 0)], None), ([(0, -1, 1)], None), ([], [1]), ([], [2, 0])],
)
def test_codes_out_of_range_are_refused(rows, known):
    with pytest.raises(ValueError, match="must"):
        fit_rows(rows, 2, 2, known=known)


def test_memory_stays_under_60_bytes_a_vote():
    crowd = simulate(n_items=20_000, n_voters=2000)
    tracemalloc.start()
    try:
        crowd.fit()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 60 * len(crowd.items)
