"""Breaking a result down, and comparing two results."""

from collections import Counter
from typing import NamedTuple

from mindpixel.core import scoring
from mindpixel.core.errors import Refusal
from mindpixel.mist.models import Battery, GradedItem, Result

SIGNIFICANCE_LEVEL = 0.05


class PartialScore(NamedTuple):
    """The score on one labelled group of items, such as a topic."""

    label: str
    correct: int
    size: int

    @property
    def score(self) -> float:
        return self.correct / self.size

    @property
    def interval(self) -> tuple[float, float]:
        return scoring.wilson(self.correct, self.size)


class Comparison(NamedTuple):
    """How two results on the same items differ."""

    differing: list[tuple[GradedItem, GradedItem]]
    # The number of items that only the first result got right, and the same for the second.
    only_first: int
    only_second: int
    p_value: float
    # The number of items that both were asked. After a redaction, a repeat has fewer than its original.
    size: int

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL


def scores_by_topic(result: Result) -> list[PartialScore]:
    """Return the score on each topic, in alphabetical order."""
    asked = Counter(item.mindpixel.topic for item in result.graded)
    correct = Counter(item.mindpixel.topic for item in result.graded if item.correct)
    return [PartialScore(topic, correct[topic], size) for topic, size in sorted(asked.items())]


def scores_by_answer(result: Result) -> list[PartialScore]:
    """Return the scores on the items whose key is yes, and on those whose key is no.

    A taker who leans one way does well on that half and badly on the other.
    """
    correct = Counter(item.mindpixel.answer for item in result.graded if item.correct)
    half = result.size // 2
    return [PartialScore("yes", correct[True], half), PartialScore("no", correct[False], half)]


def compare_results(first: Result, second: Result) -> Comparison:
    """Compare two practice results on the same items with McNemar's exact test."""
    if first.battery.sealed or second.battery.sealed or not _have_same_items(first.battery, second.battery):
        raise Refusal("Only two practice results on the same items can be compared.", code="not_comparable")
    pairs = _pair_items(first, second)
    only_first = sum(left.correct and not right.correct for left, right in pairs)
    only_second = sum(right.correct and not left.correct for left, right in pairs)
    differing = [(left, right) for left, right in pairs if left.answer != right.answer]
    p_value = scoring.paired_p_value(only_first, only_second)
    return Comparison(differing, only_first, only_second, p_value, len(pairs))


def compute_consistency(retrial: Result, original: Result) -> float:
    """Return the share of items that got the same yes or no in a retrial as in the original result."""
    pairs = _pair_items(retrial, original)
    same = sum(later.answer is not None and later.answer == earlier.answer for later, earlier in pairs)
    return same / retrial.size


def _have_same_items(first: Battery, second: Battery) -> bool:
    """Return whether the items are the same, or one battery repeats what a redaction left of the other."""
    if first.checksum == second.checksum:
        return True
    smaller, larger = sorted((first, second), key=lambda battery: battery.size)
    part, whole = ({(item.text, item.answer) for item in battery.mindpixels} for battery in (smaller, larger))
    return larger.redacted_count > 0 and part <= whole


def _pair_items(first: Result, second: Result) -> list[tuple[GradedItem, GradedItem]]:
    """Match the items that two results share by their text, because each battery has its own order."""
    second_by_text = {item.mindpixel.text: item for item in second.graded}
    return [
        (item, second_by_text[item.mindpixel.text])
        for item in first.graded
        if item.mindpixel.text in second_by_text
    ]
