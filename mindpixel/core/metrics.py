"""How well a taker's answers and probabilities tell yes questions from no questions.

The functions take parallel arrays with one entry for each question. `key` is true where the right answer is
yes. `answers` holds 1 for yes, 0 for no, and NaN where there was no readable answer. `probabilities` holds
the probability of yes, or NaN. Each figure has a 95% interval, and is None where it is undefined.
"""

from collections.abc import Iterable
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindpixel.core import scoring

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]

# A topic is scored if it has this many pairs, or this many questions with each answer. Then a perfect score
# on it is above chance.
MIN_TOPIC_COUNT = 3

_NORMAL = NormalDist()
_Z = _NORMAL.inv_cdf(1 - scoring.TAIL)
# Halving an interval this often finds its end to within a billionth.
_BISECTION_STEPS = 30


class Estimate(NamedTuple):
    """A figure with its 95% interval, and the number of questions that it rests on."""

    value: float
    low: float
    high: float
    size: int

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


def to_numbers(values: Iterable[bool | float | None]) -> Numbers:
    """Return answers or probabilities as the array that these functions take."""
    return np.array(list(values), dtype=np.float64)


def estimate_share(count: int, size: int) -> Estimate | None:
    """Return a share with its Wilson interval."""
    return Estimate(count / size, *scoring.wilson(count, size), size) if size else None


def accuracy(key: Flags, answers: Numbers) -> Estimate | None:
    """Return the share of questions that were answered correctly. No answer counts as wrong."""
    return estimate_share(int((answers == key).sum()), len(key))


def balanced_accuracy(key: Flags, answers: Numbers) -> Estimate | None:
    """Return the mean of the accuracies on yes questions and on no questions, so a constant answer gets 50%.

    The interval combines the two Wilson intervals, by the method of Zou and Donner (2008).
    """
    on_yes, on_no = accuracy(key[key], answers[key]), accuracy(key[~key], answers[~key])
    if on_yes is None or on_no is None:
        return None
    mean = (on_yes.value + on_no.value) / 2
    low = mean - hypot(on_yes.value - on_yes.low, on_no.value - on_no.low) / 2
    high = mean + hypot(on_yes.high - on_yes.value, on_no.high - on_no.value) / 2
    return Estimate(mean, low, high, len(key))


def topic_accuracy(key: Flags, answers: Numbers) -> Estimate | None:
    """Return the balanced accuracy on one topic, or None if it has too few questions with either answer."""
    return balanced_accuracy(key, answers) if min(key.sum(), (~key).sum()) >= MIN_TOPIC_COUNT else None


def d_prime(key: Flags, answers: Numbers) -> Estimate | None:
    """Return the sensitivity d′ of the readable answers: z(yes to yes questions) − z(yes to no questions).

    Half an answer is added to each of the four counts, so that a rate of 0 or 1 stays finite (Hautus 1995).
    The interval uses the variance of Gourevitch and Galanter (1967).
    """
    readable = ~np.isnan(answers)
    sides = [answers[readable & key], answers[readable & ~key]]
    if not all(len(side) for side in sides):
        return None
    z_scores, variance = [], 0.0
    for side in sides:
        rate = float(side.sum() + 0.5) / (len(side) + 1)
        z_scores.append(_NORMAL.inv_cdf(rate))
        variance += rate * (1 - rate) / ((len(side) + 1) * _NORMAL.pdf(z_scores[-1]) ** 2)
    # On an unbalanced set, the added halves alone would give a constant answer some sensitivity.
    is_constant = answers[readable].min() == answers[readable].max()
    value = 0.0 if is_constant else z_scores[0] - z_scores[1]
    margin = _Z * sqrt(variance)
    return Estimate(value, value - margin, value + margin, int(readable.sum()))


def auc(key: Flags, probabilities: Numbers) -> Estimate | None:
    """Return how often a yes question gets a higher probability than a no question. A tie counts half.

    No lean changes this. The interval is method 5 of Newcombe (2006), which also holds at 0 and 1.
    """
    given = ~np.isnan(probabilities)
    on_yes, on_no = probabilities[given & key], np.sort(probabilities[given & ~key])
    if not len(on_yes) or not len(on_no):
        return None
    comparisons, size = len(on_yes) * len(on_no), len(on_yes) + len(on_no)
    ranks = np.searchsorted(on_no, on_yes, "left") + np.searchsorted(on_no, on_yes, "right")
    value = float(ranks.sum()) / 2 / comparisons

    def find_end(outside: float) -> float:
        inside = value
        for _ in range(_BISECTION_STEPS):
            area = (inside + outside) / 2
            shape = (1 - area) / (2 - area) + area / (1 + area)
            variance = area * (1 - area) * (1 + (size / 2 - 1) * shape) / comparisons
            inside, outside = (area, outside) if (area - value) ** 2 <= _Z**2 * variance else (inside, area)
        return inside

    return Estimate(value, find_end(0), find_end(1), size)


def brier(key: Flags, probabilities: Numbers) -> Estimate | None:
    """Return the mean squared error of the probabilities. It is 0 at best, and 0.25 for always saying 50%.

    The errors lie between 0 and 1, and are often skewed. So the interval is Wilson's for the number of yes or
    no trials that would give the same variance. It first adds a quarter of an error of 0 and of 1, because a
    small sample can miss a rare confident mistake.
    """
    given = ~np.isnan(probabilities)
    errors = (probabilities[given] - key[given]) ** 2
    if not len(errors):
        return None
    value = float(errors.mean())
    padded = np.append(errors, [0.0, 1.0])
    weights = np.append(np.ones(len(errors)), [0.25, 0.25])
    centre = np.average(padded, weights=weights)
    variance = np.average((padded - centre) ** 2, weights=weights)
    trials = max(1, round(len(errors) * centre * (1 - centre) / variance))
    low, high = scoring.wilson(value * trials, trials)
    return Estimate(value, low, high, len(errors))


def chance_p_value(key: Flags, answers: Numbers) -> float:
    """Return the probability that a taker who knows nothing does this well. No answer counts as wrong.

    With as many yes questions as no questions, that taker is a coin. Otherwise a lean would beat a coin, so
    this is Fisher's exact test: the taker gives the same number of yeses, to questions chosen at random.
    """
    correct = answers == key
    yes_questions = int(key.sum())
    if 2 * yes_questions == len(key):
        return scoring.p_value(int(correct.sum()), len(key))
    hits, false_alarms = int((correct & key).sum()), int((~correct & ~key).sum())
    return _fisher_p_value(hits, hits + false_alarms, yes_questions, len(key) - yes_questions)


def _fisher_p_value(hits: int, yeses: int, yes_questions: int, no_questions: int) -> float:
    """Return the probability that `yeses` random questions include at least `hits` yes questions.

    `scipy.stats.hypergeom` gives the same, but importing it would hold up a page for seconds.
    """
    possible = np.arange(max(0, yeses - no_questions), min(yeses, yes_questions) + 1)
    log_factorials = np.append(0, np.log(np.arange(1, yes_questions + no_questions + 1)).cumsum())
    cells = (possible, yes_questions - possible, yeses - possible, no_questions - yeses + possible)
    log_weights = -np.sum([log_factorials[cell] for cell in cells], axis=0)
    weights = np.exp(log_weights - log_weights.max())
    return float(weights[possible >= hits].sum() / weights.sum())
