"""Breaking a result down, and comparing two results."""

from collections import Counter, defaultdict
from typing import NamedTuple

from mindpixel.core import metrics, scoring
from mindpixel.core.errors import Refusal
from mindpixel.core.metrics import Estimate
from mindpixel.mist.models import Battery, GradedItem, Result
from mindpixel.mist.rules.figures import to_arrays

SIGNIFICANCE_LEVEL = 0.05

# What earns one point: a single item, or the two halves of a pair.
Unit = tuple[GradedItem, ...]


class PartialScore(NamedTuple):
    """The score on one labelled group of items."""

    label: str
    correct: int
    size: int

    @property
    def score(self) -> float:
        return self.correct / self.size

    @property
    def interval(self) -> tuple[float, float]:
        return scoring.wilson(self.correct, self.size)


class TopicScore(NamedTuple):
    """The balanced accuracy or the pair score on one topic. `size` counts its questions or its pairs."""

    label: str
    size: int
    estimate: Estimate | None
    has_one_answer: bool = False

    @property
    def score(self) -> float | None:
        return self.estimate.value if self.estimate else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.estimate.interval if self.estimate else None


class Comparison(NamedTuple):
    """How two results on the same items differ."""

    differing: list[tuple[GradedItem, GradedItem]]
    # The number of items that only the first result got right, and the same for the second. These count
    # pairs if `in_pairs` is true.
    only_first: int
    only_second: int
    p_value: float
    # The number of items that both were asked. After a redaction, a repeat has fewer than its original.
    size: int
    in_pairs: bool

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL


def list_units(result: Result) -> list[Unit]:
    """Return the pairs of a result that is scored in pairs, yes half first, or else each item alone."""
    if pairs := result.battery.scored_pairs:
        return [(result.graded[yes], result.graded[no]) for yes, no in pairs]
    return [(item,) for item in result.graded]


def is_right(unit: Unit) -> bool:
    return all(item.correct for item in unit)


def scores_by_topic(result: Result) -> list[TopicScore]:
    """Return the score on each topic, in alphabetical order. No constant answer does well on any."""
    units_by_topic = defaultdict(list)
    for unit in list_units(result):
        units_by_topic[unit[0].mindpixel.topic].append(unit)
    topics = sorted(units_by_topic.items())
    if result.battery.scored_pairs:
        return [_score_pairs(topic, units) for topic, units in topics]
    key, answers = to_arrays(result)
    positions = ((topic, [item.position - 1 for (item,) in units]) for topic, units in topics)
    return [_score_questions(topic, key[rows], answers[rows]) for topic, rows in positions]


def _score_pairs(topic: str, pairs: list[Unit]) -> TopicScore:
    if len(pairs) < metrics.MIN_TOPIC_COUNT:
        return TopicScore(topic, len(pairs), None)
    return TopicScore(topic, len(pairs), metrics.estimate_share(sum(map(is_right, pairs)), len(pairs)))


def _score_questions(topic: str, key: metrics.Flags, answers: metrics.Numbers) -> TopicScore:
    has_one_answer = len(key) > 1 and bool(key.all() or not key.any())
    return TopicScore(topic, len(key), metrics.topic_accuracy(key, answers), has_one_answer)


def count_same_answer_pairs(result: Result) -> int:
    """Return how many of the scored pairs got the same yes or no for both halves."""
    halves = ((result.graded[yes], result.graded[no]) for yes, no in result.battery.scored_pairs)
    return sum(one.answer is not None and one.answer == other.answer for one, other in halves)


def scores_by_answer(result: Result) -> list[PartialScore]:
    """Return the scores on the items whose key is yes, and on those whose key is no.

    A taker who leans one way does well on that half and badly on the other.
    """
    correct = Counter(item.mindpixel.answer for item in result.graded if item.correct)
    asked = Counter(item.answer for item in result.battery.mindpixels)
    labels = {True: "yes", False: "no"}
    return [PartialScore(label, correct[key], asked[key]) for key, label in labels.items() if asked[key]]


def compare_results(first: Result, second: Result) -> Comparison:
    """Compare two practice results on the same items with McNemar's exact test, over pairs if any."""
    if first.battery.sealed or second.battery.sealed or not _have_same_items(first.battery, second.battery):
        raise Refusal("Only two practice results on the same items can be compared.", code="not_comparable")
    matches = _match_items(first, second)
    differing = [(left, right) for left, right in matches if left.answer != right.answer]
    outcomes = [(left.correct, right.correct) for left, right in matches]
    if in_pairs := bool(first.battery.scored_pairs and second.battery.scored_pairs):
        outcomes = _match_pairs(first, second)
    only_first, only_second = outcomes.count((True, False)), outcomes.count((False, True))
    p_value = scoring.paired_p_value(only_first, only_second)
    return Comparison(differing, only_first, only_second, p_value, len(matches), in_pairs)


def compute_consistency(retrial: Result, original: Result) -> float:
    """Return the share of items that got the same yes or no in a retrial as in the original result."""
    matches = _match_items(retrial, original)
    same = sum(later.answer is not None and later.answer == earlier.answer for later, earlier in matches)
    return same / retrial.size


def _have_same_items(first: Battery, second: Battery) -> bool:
    """Return whether the items are the same, or one battery repeats what a redaction left of the other."""
    if first.checksum == second.checksum:
        return True
    smaller, larger = sorted((first, second), key=lambda battery: battery.size)
    part, whole = ({(item.text, item.answer) for item in battery.mindpixels} for battery in (smaller, larger))
    return larger.redacted_count > 0 and part <= whole


def _match_items(first: Result, second: Result) -> list[tuple[GradedItem, GradedItem]]:
    """Match the items that two results share by their text, because each battery has its own order."""
    second_by_text = {item.mindpixel.text: item for item in second.graded}
    return [
        (item, second_by_text[item.mindpixel.text])
        for item in first.graded
        if item.mindpixel.text in second_by_text
    ]


def _match_pairs(first: Result, second: Result) -> list[tuple[bool, bool]]:
    """Return whether each result got it right, for each pair that both were asked."""
    left, right = (
        {unit[0].mindpixel.text: is_right(unit) for unit in list_units(result)} for result in (first, second)
    )
    return [(left[text], right[text]) for text in left if text in right]
