"""Turn yes/no votes into a calibrated probability for each item, and a reliability for each voter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.reliability import (
    CAREFUL_ACCURACY,
    MAX_ROUNDS,
    VOTER_PRIOR,
    Floats,
    Reliability,
    Votes,
    fit_reliability,
    has_converged,
    sigmoid,
)

# Votes count as correlated once their variance exceeds that of independent votes by this share.
LEAST_EXCESS = 0.05
MAX_CORRELATION = 0.25
# The items with each answer are split into this many grades, from hard to easy.
GRADES = 3
# This many of a voter's votes on one grade weigh as much as their overall rate.
GRADE_PRIOR = 10.0
# Grades are fitted only where a typical careful voter answers this share of the items.
LEAST_COVERAGE = 0.05
# Log-odds are about unchanged up to this size, and grow logarithmically beyond it.
SOFT_LIMIT = 1.5


@dataclass(frozen=True)
class Consensus:
    """The result of `fit`.

    `probability` holds each item's probability of yes. The other arrays have a value for each voter. `weight`
    is the distance in log-odds between a voter's yes and their no. It is 0 for a voter who is no better than
    chance.
    """

    probability: Floats
    sensitivity: Floats
    specificity: Floats
    weight: Floats


def fit(
    items: NDArray[np.integer],
    voters: NDArray[np.integer],
    answers: NDArray[np.bool_],
    *,
    n_items: int,
    n_voters: int,
    known: NDArray[np.int8] | None = None,
    clamp: bool = True,
) -> Consensus:
    """Fit the consensus model to votes, given as parallel arrays with items and voters numbered from 0.

    `known` holds 1 (yes), 0 (no) or -1 (unknown) for each item. Known answers are always used to estimate the
    voters' reliability. With `clamp` they also become those items' probabilities. Without it, the votes
    decide.

    The base is Dawid and Skene's (1979) model, in `reliability`. It assumes that votes are independent, but
    people make mistakes on the same items. Where the votes show that, two corrections apply. Each answer is
    split into grades of item, as in the subtypes of Li, Rubinstein and Cohn (2019). The log-odds are then
    divided by the design effect of a cluster sample, 1 + correlation * (votes - 1).

    A mistake that all voters share cannot be seen in the votes, so large log-odds are always compressed.
    Neither the division nor the compression moves a probability across one half.
    """
    items, voters, answers = np.asarray(items), np.asarray(voters), np.asarray(answers, dtype=np.bool_)
    known = np.full(n_items, -1, dtype=np.int8) if known is None else np.asarray(known)
    _validate_votes(items, voters, answers, known, n_items, n_voters)

    votes = Votes(items, voters, answers, known, n_voters)
    model = fit_reliability(votes)
    log_odds = model.log_odds
    if (excess := _excess_variance(votes, model)) > 0:
        careful_votes = votes.sum_by_item(np.array([model.careful_probability, model.careful_probability]))
        # A few voters with the same mistakes can mislead the fit only if they share many items. Where
        # voters share few, grades would take most of the time and change little.
        vote_counts = votes.per_voter.sum(axis=0)
        typical_count = np.average(vote_counts, weights=vote_counts * model.careful_probability)
        if typical_count >= LEAST_COVERAGE * votes.checkable.sum():
            log_odds = _graded_log_odds(votes, model, careful_votes)
        design_effect = 1 + min(excess, MAX_CORRELATION) * np.maximum(careful_votes - 1, 0)
        log_odds = log_odds / design_effect
    probability = sigmoid(SOFT_LIMIT * np.arcsinh(log_odds / SOFT_LIMIT))
    if clamp:
        probability[known >= 0] = known[known >= 0]
    specificity, sensitivity = model.accuracy
    return Consensus(probability, sensitivity, specificity, np.abs(model.evidence).sum(axis=0))


def _validate_votes(
    items: NDArray[np.integer],
    voters: NDArray[np.integer],
    answers: NDArray[np.bool_],
    known: NDArray[np.int8],
    n_items: int,
    n_voters: int,
) -> None:
    if items.ndim != 1 or not items.shape == voters.shape == answers.shape:
        raise ValueError("items, voters and answers must be flat arrays of one length.")
    for name, codes, size in (("items", items, n_items), ("voters", voters, n_voters)):
        if len(codes) and (codes.dtype.kind not in "iu" or codes.min() < 0 or codes.max() >= size):
            raise ValueError(f"{name} must be whole numbers from 0 to n_{name} - 1.")
    if known.shape != (n_items,) or not np.all((known == 1) | (known == 0) | (known == -1)):
        raise ValueError("known must hold 1, 0 or -1 for each item.")


def _excess_variance(votes: Votes, model: Reliability) -> float:
    """Return the share by which items' tallies vary more than independent votes allow, minus its noise."""
    # With full weights, a group that was wrongly judged reliable would outweigh the voters who expose it.
    weight = np.sqrt(np.abs(model.evidence).sum(axis=0))
    is_yes = sigmoid(model.log_odds) * votes.checkable
    on_yes = votes.sum_by_voter(is_yes).sum(axis=0)
    observed = expected = 0.0
    for yes_rate, answer_probability, vote_counts in (
        (1 - model.accuracy[0], votes.checkable - is_yes, votes.per_voter.sum(axis=0) - on_yes),
        (model.accuracy[1], is_yes, on_yes),
    ):
        residual = votes.sum_by_item(weight * np.array([-yes_rate, 1 - yes_rate]))
        observed += float(answer_probability @ residual**2)
        expected += float(vote_counts @ (weight**2 * yes_rate * (1 - yes_rate)))
    if expected <= 0:
        return 0.0
    standard_error = float(2 / votes.checkable.sum()) ** 0.5
    return observed / expected - 1 - max(standard_error, LEAST_EXCESS)


def _graded_log_odds(votes: Votes, model: Reliability, careful_votes: Floats) -> Floats:
    """Return each item's log-odds of yes, from a second fit in which the items have grades.

    The grades run from clearly no to clearly yes, and each voter has a yes rate for each grade. Voters who
    make the same mistakes then define a grade of item, whereas a model with two classes would judge them the
    most reliable of all. Each item starts in the grade nearest to its share of yes among careful voters.
    """
    careful = model.careful_probability
    careful_yes = votes.sum_by_item(np.array([np.zeros_like(careful), careful]))
    share = (careful_yes + 1e-3) / (careful_votes + 2e-3)
    width = 1 / (2 * GRADES)
    centres = np.arange(width / 2, 1, width).reshape(2, GRADES, 1)
    log_scores = -0.5 * ((share - centres) / width) ** 2  # [answer, grade, item]
    ruled_out = (~votes.anchor_answers).astype(np.intp)
    yes_probability = share
    for rounds_done in range(MAX_ROUNDS):
        log_scores[ruled_out, :, votes.anchors] = -np.inf
        log_scores -= log_scores.max(axis=(0, 1))
        membership = np.exp(log_scores, out=log_scores)
        membership /= membership.sum(axis=(0, 1))
        yes_probability, previous = membership[1].sum(axis=0), yes_probability
        membership *= votes.checkable
        sizes = membership.sum(axis=2) + 1
        rates = _grade_yes_rates(votes, model, membership)
        for grade in np.ndindex(2, GRADES):
            rate = rates[grade]
            log_scores[grade] = np.log(sizes[grade]) + votes.sum_by_item(np.log([1 - rate, rate]))
        if rounds_done and has_converged(votes, yes_probability, previous):
            break
    no, yes = (np.logaddexp.reduce(side, axis=0) for side in log_scores)
    return yes - no


def _grade_yes_rates(votes: Votes, model: Reliability, membership: Floats) -> Floats:
    """Return each voter's chance of saying yes, as [answer, grade, voter], from the items' memberships."""
    rates = np.empty((2, GRADES, votes.n_voters))
    for answer, assumed in enumerate((1 - CAREFUL_ACCURACY, CAREFUL_ACCURACY)):
        no, yes = np.stack([votes.sum_by_voter(grade) for grade in membership[answer]], axis=1)
        overall = (yes.sum(axis=0) + VOTER_PRIOR * assumed) / ((no + yes).sum(axis=0) + VOTER_PRIOR)
        rates[answer] = (yes + GRADE_PRIOR * overall) / (no + yes + GRADE_PRIOR)
    careful_probability = model.careful_probability * (rates[1].sum(axis=0) > rates[0].sum(axis=0))
    rates *= careful_probability
    rates += (1 - careful_probability) * votes.yes_rate
    return rates
