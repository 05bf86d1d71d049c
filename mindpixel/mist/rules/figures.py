"""The figures that a result shows, and their test against chance.

A sealed result gets only what follows from its public counts. `_measure_sealed` never reads an item.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mindpixel.core import metrics, scoring
from mindpixel.core.leaning import Note, write_note
from mindpixel.core.metrics import Estimate, Flags, Numbers
from mindpixel.core.pair_scoring import PAIR_CHANCE, count_right_pairs, pair_p_values
from mindpixel.core.result_text import FIGURES
from mindpixel.mist.models import ANSWER_BY_READING, YES, Result

Measure = Literal["score", "balanced_accuracy", "pair_score"]


@dataclass(frozen=True)
class Figures:
    """Everything that is calculated from a result's answers."""

    # The figure that leads the result and is tested against chance, and which one it is.
    headline: Estimate
    measure: Measure
    # What guessing gets on the headline. It is None if the key has only one answer.
    chance: float | None
    # The probabilities that guessing does at least this well, and at least this badly.
    p_value: float
    p_value_below: float
    # The figures that apply, by their names in `FIGURES` and in its order.
    estimates: dict[str, Estimate] = field(default_factory=dict)
    note: Note | None = None

    @property
    def right_pairs(self) -> int | None:
        """Return the number of pairs with both halves right, if the result is scored in pairs."""
        pair_score = self.estimates.get("pair_score")
        return round(pair_score.value * pair_score.size) if pair_score else None

    @property
    def above_chance(self) -> bool:
        return self.p_value <= scoring.TAIL

    @property
    def below_chance(self) -> bool:
        return self.p_value_below <= scoring.TAIL

    @property
    def verdict(self) -> str:
        """Return how the headline compares with chance, in words."""
        if self.chance is None:
            return "not tested against chance"
        if self.above_chance:
            return "above chance"
        if self.below_chance:
            return "below chance"
        return "not clearly above chance" if self.headline.value > self.chance else "no better than chance"

    @property
    def verdict_p_value(self) -> float:
        return self.p_value_below if self.below_chance else self.p_value


def measure_result(result: Result) -> Figures:
    """Return the result's figures. Show them only if `result.scored` is true."""
    return _measure_sealed(result) if result.battery.sealed else _measure_practice(result)


def to_arrays(result: Result) -> tuple[Flags, Numbers]:
    """Return the key and the answers, as the functions of `metrics` take them."""
    key = np.array([item.answer for item in result.battery.mindpixels], dtype=bool)
    return key, metrics.to_numbers(map(ANSWER_BY_READING.get, result.readings))


def _measure_practice(result: Result) -> Figures:
    key, answers = to_arrays(result)
    probabilities = metrics.to_numbers(result.probabilities or [None] * result.size)
    correct = answers == key
    pairs = result.battery.scored_pairs
    right_pairs = count_right_pairs(pairs, correct.tolist())
    estimates = _drop_undefined(
        pair_score=metrics.estimate_share(right_pairs, len(pairs)),
        balanced_accuracy=metrics.balanced_accuracy(key, answers),
        d_prime=metrics.d_prime(key, answers),
        auc=metrics.auc(key, probabilities),
        brier=metrics.brier(key, probabilities),
    )
    if "balanced_accuracy" not in estimates:
        return Figures(_estimate_score(result), "score", None, 1.0, 1.0, estimates)
    measure: Measure
    if pairs:
        measure, chance = "pair_score", PAIR_CHANCE
        above, below = pair_p_values(right_pairs, len(pairs))
    else:
        # On an unbalanced key a lean moves the plain score, so only balanced accuracy has a fixed chance.
        measure, chance = "score" if 2 * key.sum() == len(key) else "balanced_accuracy", 0.5
        above = metrics.chance_p_value(key, answers)
        # Doing badly is tested as doing well, with right and wrong changing places.
        below = metrics.chance_p_value(key, metrics.to_numbers(key ^ correct))
    headline = estimates.get(measure) or _estimate_score(result)
    note = write_note(key, answers, probabilities, above_chance=above <= scoring.TAIL)
    return Figures(headline, measure, chance, above, below, estimates, note)


def _measure_sealed(result: Result) -> Figures:
    """Work from the number correct, the taker's own answers, and the fact that half of the key is yes.

    AUC and the Brier score are left out, because chosen probabilities would make them spell out the key.
    """
    score = _estimate_score(result)
    estimates = _drop_undefined(balanced_accuracy=score, d_prime=_infer_d_prime(result))
    above, below = (
        scoring.p_value(count, result.size) for count in (result.correct, result.size - result.correct)
    )
    return Figures(score, "score", 0.5, above, below, estimates)


def _infer_d_prime(result: Result) -> Estimate | None:
    """Return d′ from the counts of a balanced result, which fix it only if every answer was read.

    Otherwise it would tell how many of the skipped questions have the answer yes.
    """
    if result.unanswered or result.unreadable:
        return None
    half, yeses = result.size // 2, result.readings.count(YES)
    hits = (result.correct + yeses - half) // 2
    positions = np.arange(half)
    answers = np.concatenate([positions < hits, positions < yeses - hits])
    return metrics.d_prime(np.repeat([True, False], half), metrics.to_numbers(answers))


def _estimate_score(result: Result) -> Estimate:
    return Estimate(result.score, *result.interval, result.size)


def _drop_undefined(**estimates: Estimate | None) -> dict[str, Estimate]:
    return {name: estimate for name in FIGURES if (estimate := estimates.get(name))}
