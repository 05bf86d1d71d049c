"""Saying in plain words when a score and the other figures tell different stories.

The arrays are those of `metrics`. Nothing here tries thresholds against the key, because the best of many
thresholds finds knowledge in pure noise.
"""

from typing import NamedTuple

import numpy as np

from mindpixel.core import metrics, scoring
from mindpixel.core.metrics import Estimate, Flags, Numbers

# A lean is worth a note only if it costs this much balanced accuracy.
MIN_COST = 0.05

PROBABILITIES_ABOVE_CHANCE = "but the probabilities are above chance"
ANSWERS_NOT_GUESSES = "but the answers are not guesses"


class Note(NamedTuple):
    """What a reader would miss in the score alone."""

    text: str
    # What to say after the score in place of its verdict, if the score is not above chance.
    headline: str = ""


class _Lean(NamedTuple):
    """An answer, with how many of `size` answers it was, and its share of the key."""

    answer: str
    times: int
    size: int
    key_share: float

    def describe(self) -> str:
        return (
            f"A lean towards {self.answer} hides what the taker knows: {self.times:,} of {self.size:,} "
            f"answers were {self.answer}, against {self.key_share:.0%} of the key."
        )


def write_note(key: Flags, answers: Numbers, probabilities: Numbers, *, above_chance: bool) -> Note | None:
    """Return what the score hides, or None if it hides nothing. `above_chance` is the score's own verdict."""
    auc = metrics.auc(key, probabilities)
    if auc is None:
        return None if above_chance else _explain_answers(key, answers)
    if auc.low > 0.5:
        return _explain_probabilities(key, answers, probabilities, auc, above_chance=above_chance)
    balanced = metrics.balanced_accuracy(key, answers)
    if above_chance and balanced and auc.high < balanced.low:
        return Note(
            f"The probabilities tell yes from no less well than the answers do (AUC {auc.value:.2f}). "
            "Check that each is the probability of yes, and not the confidence in the answer given."
        )
    return None


def _explain_probabilities(
    key: Flags, answers: Numbers, probabilities: Numbers, auc: Estimate, *, above_chance: bool
) -> Note | None:
    """Return the note for a taker whose probabilities are above chance."""
    ranking = (
        f"The probabilities rank a yes question above a no question {auc.value:.0%} of the time "
        f"(AUC {auc.value:.2f}), where guessing gets 50%."
    )
    if missing := int(np.isnan(answers).sum()):
        ranking += f" Also, {missing:,} of the {len(key):,} questions got no readable answer, and no point."
    if auc.size < len(key):
        ranking += f" Only {auc.size:,} of the {len(key):,} questions got a probability."
    headline = "" if above_chance else PROBABILITIES_ABOVE_CHANCE
    usable = ~np.isnan(answers) & ~np.isnan(probabilities)
    key, answers, probabilities = key[usable], answers[usable], probabilities[usable]
    if lean := _find_lean(key, answers):
        actual = metrics.balanced_accuracy(key, answers)
        without_lean = metrics.balanced_accuracy(key, _answer_without_lean(probabilities, int(key.sum())))
        if actual and without_lean and without_lean.value - actual.value >= MIN_COST:
            scope = "" if usable.all() else f" on the {len(key):,} readable answers with a probability"
            cost = (
                f"Without the lean, balanced accuracy{scope} would be {without_lean.value:.0%} "
                f"instead of {actual.value:.0%}."
            )
            return Note(f"{lean.describe()} {ranking} {cost}", headline)
    if above_chance:
        return None
    return Note(f"The score misses some of what the taker knows. {ranking}", headline)


def _explain_answers(key: Flags, answers: Numbers) -> Note | None:
    """Return the note for a taker without probabilities, whose rarer answer is right too often for luck."""
    readable = ~np.isnan(answers)
    key, answers = key[readable], answers[readable]
    lean, d_prime = _find_lean(key, answers), metrics.d_prime(key, answers)
    if not lean or not d_prime or d_prime.low <= 0:
        return None
    if scoring.p_value(int((answers == key).sum()), len(key)) <= scoring.TAIL:
        # The readable answers beat a coin, so something other than the lean holds the score down.
        return None
    rare_answer = "yes" if lean.answer == "no" else "no"
    said, expected = (answers == 1, key) if rare_answer == "yes" else (answers == 0, ~key)
    return Note(
        f"{lean.describe()} Yet {(said & expected).sum():,} of the {said.sum():,} {rare_answer} answers "
        "were right, which is more than luck would explain.",
        ANSWERS_NOT_GUESSES,
    )


def _find_lean(key: Flags, answers: Numbers) -> _Lean | None:
    """Return the lean of readable answers, if the key's share of yes is outside the interval of theirs."""
    yeses, size = int(answers.sum()), len(answers)
    yes_rate = metrics.estimate_share(yeses, size)
    if yes_rate is None:
        return None
    key_share = float(key.mean())
    if key_share < yes_rate.low:
        return _Lean("yes", yeses, size, key_share)
    if key_share > yes_rate.high:
        return _Lean("no", size - yeses, size, 1 - key_share)
    return None


def _answer_without_lean(probabilities: Numbers, yes_count: int) -> Numbers:
    """Say yes to the `yes_count` likeliest questions, or as near to that number as ties allow."""
    thresholds, counts = np.unique(probabilities, return_counts=True)
    counts_above = len(probabilities) - np.cumsum(counts)
    threshold = thresholds[np.abs(counts_above - yes_count).argmin()]
    answers: Numbers = (probabilities > threshold).astype(np.float64)
    return answers
