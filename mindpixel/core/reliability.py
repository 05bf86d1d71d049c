"""Learn how reliable each voter is, from votes and any known answers.

The model is that of Dawid and Skene (1979): given an item's answer, votes are independent, and each voter has
a sensitivity (says yes when it is yes) and a specificity (says no when it is no). It is fitted by
expectation-maximisation (EM). An anchor is an item whose answer is known.

Most voters cast too few votes to estimate two rates, so the rates have a prior, learned from the crowd.
A voter is careful, contrary (a careful voter's mirror image), or of a kind that ignores the item.
EM estimates the share of each kind, and the typical rates of a careful voter, along with the rest.

In every array an axis of length two is indexed by the answer: 0 for no, 1 for yes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.special import betaln, logit

Floats = NDArray[np.float64]

# What is assumed of a crowd before its votes are seen, and how many observations that is worth.
CAREFUL_ACCURACY = 0.75
CAREFUL_SHARE = 0.8
CROWD_PRIOR = 10.0
# How many of a voter's own votes, for each true answer, weigh as much as the crowd's typical rate.
VOTER_PRIOR = 6.0
# Beta priors on the yes rate of those who ignore the item: any rate, a coin, always yes, always no.
IGNORING_PRIORS = ((1.0, 1.0), (50.0, 50.0), (50.0, 0.5), (0.5, 50.0))
# A voter less likely than this to be careful has no weight at all.
MIN_CAREFUL_PROBABILITY = 0.01

# EM starts from log-odds of at least this size, and stops when probabilities move this little on average.
START_SPREAD = 2.0
TOLERANCE = 1e-3
MAX_ROUNDS = 50
# A second fit must match this many more anchors, so that one or two wrong anchors cannot overturn the crowd.
ANCHOR_MARGIN = 3
# Updates of the kinds' shares in each round. They cost much less than a pass over the votes, and several of
# them save many such passes.
SHARE_UPDATES = 3

# Values are rounded to multiples of 1 / _SUM_SCALE before they are added up.
_SUM_SCALE = 2.0**28


class Votes:
    """The votes and known answers, with the two sums over votes that every model here uses.

    `checkable` is 1 for an item that says something about its voters, and otherwise 0. `per_item` counts each
    item's votes, and `per_voter` counts each voter's no and yes votes on checkable items.
    """

    def __init__(
        self,
        items: NDArray[np.integer],
        voters: NDArray[np.integer],
        answers: NDArray[np.bool_],
        known: NDArray[np.int8],
        n_voters: int,
    ) -> None:
        columns = answers * np.int32(n_voters) + voters.astype(np.int32, copy=False)
        coordinates = (items.astype(np.int32, copy=False), columns)
        self._matrix = coo_array((np.ones(len(items)), coordinates), shape=(len(known), 2 * n_voters))
        self._transposed = self._matrix.T
        self.n_voters = n_voters
        self.per_item = self.sum_by_item(np.ones((2, n_voters)))
        self.anchors = np.flatnonzero((known >= 0) & (self.per_item > 0))
        self.anchor_answers = known[self.anchors] == 1
        # A lone vote can only agree with itself, so its item says nothing about the voter.
        self.checkable = (self.per_item > 1).astype(np.float64)
        self.checkable[self.anchors] = 1
        self.per_voter = self.sum_by_voter(self.checkable)
        # A vote must not be used to judge itself, or a rare voter would lose weight for any disagreement.
        # Multiplying a voter's counts by `leave_one_out` leaves out one average vote.
        vote_counts = self.per_voter.sum(axis=0)
        self.leave_one_out = 1 - 1 / np.maximum(vote_counts, 1)
        self.yes_rate = (self.per_voter[1] * self.leave_one_out + 1) / (vote_counts * self.leave_one_out + 2)

    def sum_by_item(self, values: Floats) -> Floats:
        """Give each vote `values[answer, voter]`, and add them up for each item."""
        return np.atleast_1d(self._matrix @ _round_for_exact_sums(values).ravel())

    def sum_by_voter(self, values: Floats) -> Floats:
        """Give each vote `values[item]`, and add them up for each answer and voter."""
        return (self._transposed @ _round_for_exact_sums(values)).reshape(2, self.n_voters)


def _round_for_exact_sums(values: Floats) -> Floats:
    """Round the values to multiples of a power of two, which add up with no rounding error.

    The order of the votes then cannot change a result or break a tie. This is much cheaper than sorting them.
    """
    scaled = values * _SUM_SCALE
    np.rint(scaled, out=scaled)
    scaled *= 1 / _SUM_SCALE
    return scaled


def sigmoid(log_odds: Floats) -> Floats:
    """Convert log-odds to probabilities."""
    # NumPy vectorises tanh, which makes this several times faster than SciPy's expit.
    result = 0.5 * log_odds
    np.tanh(result, out=result)
    result += 1
    result *= 0.5
    return result


def _log_gamma(x: Floats) -> Floats:
    """Return the log of the gamma function to within 0.0004, by Stirling's series at x + 2.

    SciPy's gammaln is not vectorised, and takes half the time of the whole fit when there are many voters.
    """
    z = x + 2
    return (z - 0.5) * np.log(z) - z + 1 / (12 * z) + np.log(2 * np.pi) / 2 - np.log(x * (x + 1))


@dataclass(frozen=True)
class Reliability:
    """The fitted model. The brackets in each comment give the axes of the array."""

    accuracy: Floats  # [true answer, voter]: specificity, then sensitivity
    careful_probability: Floats  # [voter]: set to 0 for a voter who does not count
    evidence: Floats  # [vote, voter]: what a vote adds to the log-odds of yes
    prior: float  # the log-odds of yes before any vote
    log_odds: Floats  # [item]: the prior plus the evidence of its votes


def fit_reliability(votes: Votes) -> Reliability:
    """Fit the model from the vote shares, and again from other starts if it contradicts the known answers."""
    yes = votes.sum_by_item(np.repeat([[0.0], [1.0]], votes.n_voters, axis=1))
    vote_log_odds = np.log(yes + 0.25) - np.log(votes.per_item - yes + 0.25)
    first = _fit_from(votes, _starting_probabilities(votes, vote_log_odds))

    def count_missed_anchors(model: Reliability) -> float:
        fitted_signs = np.sign(model.log_odds[votes.anchors])
        return float(np.abs(fitted_signs - np.where(votes.anchor_answers, 1, -1)).sum() / 2)

    first_misses = count_missed_anchors(first)
    if first_misses < max(ANCHOR_MARGIN, len(votes.anchors) / 4):
        return first
    # Votes alone cannot tell a wrong majority from a right one, and EM stays on the side where it starts.
    # The mirrored start overcomes a contrary majority. The centred start overcomes a majority that always
    # gives the same answer.
    mirrored = sigmoid(-first.log_odds)
    mean_log_odds = np.average(vote_log_odds, weights=votes.checkable)
    centred = _starting_probabilities(votes, vote_log_odds - mean_log_odds)
    second = min(_fit_from(votes, mirrored), _fit_from(votes, centred), key=count_missed_anchors)
    return second if count_missed_anchors(second) + ANCHOR_MARGIN <= first_misses else first


def _starting_probabilities(votes: Votes, vote_log_odds: Floats) -> Floats:
    """Return each item's probability of yes for EM to start from, with weak log-odds scaled up.

    In a weak or diluted crowd every share is near one half. From such a start all voters seem to ignore the
    item, and EM would never move away from it.
    """
    spread = float(vote_log_odds**2 @ votes.checkable / max(votes.checkable.sum(), 1)) ** 0.5
    return sigmoid(vote_log_odds * START_SPREAD / np.clip(spread, 1e-9, START_SPREAD))


def _fit_from(votes: Votes, yes_probability: Floats) -> Reliability:
    """Run EM from the given probability of yes for each item."""
    crowd = _CrowdPrior(votes)
    # The base rate is pulled towards its starting value. Where the votes say little, as when all are yes,
    # a pull towards one half in every round would erase it.
    n_checkable = votes.checkable.sum()
    start_rate = (yes_probability @ votes.checkable + 1) / (n_checkable + 2)
    for _ in range(MAX_ROUNDS):
        is_yes = yes_probability * votes.checkable
        is_yes[votes.anchors] = votes.anchor_answers
        on_yes = votes.sum_by_voter(is_yes)
        on_no = votes.per_voter - on_yes
        right = np.array([on_no[0], on_yes[1]])
        wrong = np.array([on_no[1], on_yes[0]])
        accuracy, careful_probability = crowd.update(right, wrong)

        specificity, sensitivity = accuracy
        # A contrary voter gets no weight. If their votes were reversed instead, anyone could steer an item
        # by being wrong on other items.
        has_weight = (sensitivity + specificity > 1) & (careful_probability > MIN_CAREFUL_PROBABILITY)
        evidence = has_weight * np.log([(1 - sensitivity) / specificity, sensitivity / (1 - specificity)])
        prior = float(logit((is_yes.sum() + CROWD_PRIOR * start_rate) / (n_checkable + CROWD_PRIOR)))
        log_odds = prior + votes.sum_by_item(evidence)
        yes_probability, previous = sigmoid(log_odds), yes_probability
        if has_converged(votes, yes_probability, previous):
            break
    return Reliability(accuracy, careful_probability * has_weight, evidence, prior, log_odds)


def has_converged(votes: Votes, yes_probability: Floats, previous: Floats) -> bool:
    """Return whether the last round of EM changed the probabilities by no more than the tolerance."""
    return bool(np.abs(yes_probability - previous) @ votes.checkable <= TOLERANCE * votes.checkable.sum())


class _CrowdPrior:
    """The prior on a voter's rates. The kinds of voter are careful, contrary, then `IGNORING_PRIORS`."""

    def __init__(self, votes: Votes) -> None:
        no, yes = votes.per_voter * votes.leave_one_out
        self._leave_one_out = votes.leave_one_out
        self._has_votes = no + yes > 0
        self._ignoring_log_likelihood = np.array(
            [betaln(yes + a, no + b) - betaln(a, b) for a, b in IGNORING_PRIORS]
        )
        self._ignoring_accuracy = np.array([1 - votes.yes_rate, votes.yes_rate])
        other_kinds = 1 + len(IGNORING_PRIORS)
        self._assumed_shares = np.array([CAREFUL_SHARE] + [(1 - CAREFUL_SHARE) / other_kinds] * other_kinds)
        self._shares = self._assumed_shares
        self._typical_accuracy = np.full((2, 1), CAREFUL_ACCURACY)

    def update(self, right: Floats, wrong: Floats) -> tuple[Floats, Floats]:
        """Update the prior from the expected counts of right and wrong votes, as [true answer, voter].

        Return each voter's mean rates, and their probability of being careful.
        """
        accuracy, careful = self._posterior(right * self._leave_one_out, wrong * self._leave_one_out)
        total = right + wrong + VOTER_PRIOR
        typical = (right / total) @ careful + CROWD_PRIOR * CAREFUL_ACCURACY
        typical /= ((right + wrong) / total) @ careful + CROWD_PRIOR
        # Without a floor, "careful" drifts to cover a majority that always gives one answer.
        self._typical_accuracy = np.maximum(typical, 0.5)[:, None]
        return accuracy, careful

    def _posterior(self, right: Floats, wrong: Floats) -> tuple[Floats, Floats]:
        alpha, beta = VOTER_PRIOR * self._typical_accuracy, VOTER_PRIOR * (1 - self._typical_accuracy)
        total = right + wrong + VOTER_PRIOR
        log_likelihood = np.empty((len(self._shares), len(self._has_votes)))
        log_likelihood[0] = (_log_gamma(right + alpha) + _log_gamma(wrong + beta)).sum(axis=0)
        log_likelihood[1] = (_log_gamma(right + beta) + _log_gamma(wrong + alpha)).sum(axis=0)
        log_likelihood[:2] -= (_log_gamma(total) + betaln(alpha, beta)).sum(axis=0)
        log_likelihood[2:] = self._ignoring_log_likelihood
        careful, contrary = self._update_kind_shares(log_likelihood)
        accuracy = (careful * (right + alpha) + contrary * (right + beta)) / total
        return accuracy + (1 - careful - contrary) * self._ignoring_accuracy, careful

    def _update_kind_shares(self, log_likelihood: Floats) -> Floats:
        """Update the share of each kind from the log-likelihoods, as [kind, voter].

        Return each voter's probabilities of being careful and of being contrary.
        """
        log_likelihood -= log_likelihood.max(axis=0)
        likelihood = np.exp(log_likelihood, out=log_likelihood)
        for _ in range(SHARE_UPDATES):
            members = self._shares * (likelihood @ (self._has_votes / (self._shares @ likelihood)))
            self._shares = (members + CROWD_PRIOR * self._assumed_shares) / (members.sum() + CROWD_PRIOR)
        return likelihood[:2] * self._shares[:2, None] / (self._shares @ likelihood)
