"""Reading batteries and results."""

from collections import Counter
from typing import NamedTuple

from django.db.models import QuerySet

from mindpixel.core import scoring
from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.text import clean_line
from mindpixel.mist.models import GradedItem, Result
from mindpixel.people.models import Person

MIN_SIZE_FOR_PEOPLE = 20


class PartialScore(NamedTuple):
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
    """Two results on the same items."""

    differing: list[tuple[GradedItem, GradedItem]]
    only_first: int
    only_second: int
    p_value: float


def get_result(result_id: str) -> Result:
    if found := Result.objects.select_related("battery").filter(pk=clean_line(result_id)).first():
        return found
    raise NotFound("There is no result with this id.")


def results_of(person: Person) -> QuerySet[Result]:
    if not person.pk:
        return Result.objects.none()
    return (
        Result.objects.filter(battery__person=person)
        .select_related("battery__machine")
        .order_by("-created_at")
    )


def retrials_of(result: Result) -> QuerySet[Result]:
    return Result.objects.filter(battery__retrial_of=result).order_by("created_at")


def scores_by_topic(result: Result) -> list[PartialScore]:
    asked = Counter(item.mindpixel.topic for item in result.graded)
    right = Counter(item.mindpixel.topic for item in result.graded if item.correct)
    return [PartialScore(topic, right[topic], size) for topic, size in sorted(asked.items())]


def scores_by_answer(result: Result) -> list[PartialScore]:
    """A taker who leans one way does well on that half and badly on the other."""
    right = Counter(item.mindpixel.answer for item in result.graded if item.correct)
    return [
        PartialScore(word, right[side], result.size // 2) for word, side in (("yes", True), ("no", False))
    ]


def compare_results(first: Result, second: Result) -> Comparison:
    if first.battery.sealed or second.battery.sealed or first.battery.checksum != second.battery.checksum:
        raise Refusal("Only two practice results on the same items can be compared.", code="not_comparable")
    theirs = {item.mindpixel.text: item for item in second.graded}
    pairs = [(item, theirs[item.mindpixel.text]) for item in first.graded]
    only_first = sum(one.correct and not other.correct for one, other in pairs)
    only_second = sum(other.correct and not one.correct for one, other in pairs)
    differing = [(one, other) for one, other in pairs if one.answer != other.answer]
    return Comparison(differing, only_first, only_second, scoring.paired_p_value(only_first, only_second))
