"""Reading batteries and results."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from mindpixel.core import scoring
from mindpixel.core.errors import Expired, NotFound, Refusal
from mindpixel.core.text import storable
from mindpixel.corpus.models import Pool
from mindpixel.mist.models import LIFETIME, Battery, GradedItem, Machine, Result
from mindpixel.people import sql
from mindpixel.people.models import Person

MIN_PEOPLE = 5
MAX_PEOPLE = 2000
MIN_SIZE_FOR_PEOPLE = 20


class People(NamedTuple):
    """People's scores, from each one's first test if it was closed-book. With too few there is no figure."""

    n: int
    mean: float | None = None
    interval: tuple[float, float] | None = None
    scores: tuple[float, ...] = ()


class Share(NamedTuple):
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


def battery(battery_id: str) -> Battery:
    if found := sql.first(Battery, "SELECT * FROM mist_battery WHERE id = %s", [storable(battery_id)]):
        return found
    with suppress(ValueError):
        if (
            len(battery_id) == 30
            and datetime.strptime(battery_id[:6], "%y%m%d").date() <= (timezone.now() - LIFETIME).date()
        ):
            raise expired()
    raise NotFound("There is no battery with this id.")


def expired() -> Expired:
    return Expired("This battery is more than 7 days old. Draw a new one.")


def result(result_id: str) -> Result:
    if found := Result.objects.select_related("battery").filter(pk=storable(result_id)).first():
        return found
    raise NotFound("There is no result with this id.")


def result_of(battery: Battery) -> Result | None:
    return getattr(battery, "result", None)


def question_ids(battery: Battery) -> list[int]:
    return [item.question_id for item in battery.mindpixels if item.question_id]


def results_of(person: Person) -> QuerySet[Result]:
    if not person.pk:
        return Result.objects.none()
    return (
        Result.objects.filter(battery__person=person)
        .select_related("battery__machine")
        .order_by("-created_at")
    )


def unfinished(person: Person) -> Battery | None:
    if not person.pk:
        return None
    started = person.batteries.filter(by_hand=True, result=None, created_at__gt=timezone.now() - LIFETIME)
    return started.order_by("created_at").last()


def open_sealed_battery(machine: Machine) -> str | None:
    waiting = machine.batteries.filter(
        pool=Pool.SEALED, retrial_of=None, result=None, created_at__gte=timezone.now() - LIFETIME
    )
    return waiting.values_list("pk", flat=True).first()


def retrials_of(result: Result) -> QuerySet[Result]:
    return Result.objects.filter(battery__retrial_of=result).order_by("created_at")


def by_topic(result: Result) -> list[Share]:
    asked = Counter(item.mindpixel.topic for item in result.graded)
    right = Counter(item.mindpixel.topic for item in result.graded if item.correct)
    return [Share(topic, right[topic], size) for topic, size in sorted(asked.items())]


def by_answer(result: Result) -> list[Share]:
    """A taker who leans one way does well on that half and badly on the other."""
    right = Counter(item.mindpixel.answer for item in result.graded if item.correct)
    return [Share(word, right[side], result.size // 2) for word, side in (("yes", True), ("no", False))]


def people() -> People:
    """The latest first results, up to a number beyond which the mean would hardly move."""
    rows = Result.objects.filter(first=True).order_by("-created_at").values_list("correct", "size")
    return summarise([correct / size for correct, size in rows[:MAX_PEOPLE]])


def summarise(scores: list[float]) -> People:
    if len(scores) < MIN_PEOPLE:
        return People(len(scores))
    from scipy.special import stdtrit  # slow to import, and most requests never need it

    mean = fmean(scores)
    margin = float(stdtrit(len(scores) - 1, 1 - scoring.TAIL)) * stdev(scores) / sqrt(len(scores))
    interval = (max(0.0, mean - margin), min(1.0, mean + margin))
    if len(set(scores)) == 1:
        # The t interval has no width when all scores are equal, so take each for a test of the least size.
        answers = MIN_SIZE_FOR_PEOPLE * len(scores)
        interval = scoring.wilson(round(mean * answers), answers)
    return People(len(scores), mean, interval, tuple(scores))


def compare(first: Result, second: Result) -> Comparison:
    if first.battery.sealed or second.battery.sealed or first.battery.checksum != second.battery.checksum:
        raise Refusal("Only two practice results on the same items can be compared.", code="not_comparable")
    theirs = {item.mindpixel.text: item for item in second.graded}
    pairs = [(item, theirs[item.mindpixel.text]) for item in first.graded]
    only_first = sum(one.correct and not other.correct for one, other in pairs)
    only_second = sum(other.correct and not one.correct for one, other in pairs)
    differing = [(one, other) for one, other in pairs if one.answer != other.answer]
    return Comparison(differing, only_first, only_second, scoring.paired_p_value(only_first, only_second))
