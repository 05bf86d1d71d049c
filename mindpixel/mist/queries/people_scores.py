"""How people score, as a baseline for machines."""

from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from mindpixel.core import scoring
from mindpixel.mist.models import Result
from mindpixel.mist.queries.results import MIN_SIZE_FOR_PEOPLE

MIN_PEOPLE = 5

MAX_PEOPLE = 2000


class PeopleScores(NamedTuple):
    """People's scores, from each one's first test if it was closed-book. With too few there is no figure."""

    n: int
    mean: float | None = None
    interval: tuple[float, float] | None = None
    scores: tuple[float, ...] = ()


def get_people_scores() -> PeopleScores:
    """The latest first results, up to a number beyond which the mean would hardly move."""
    rows = Result.objects.filter(in_baseline=True).order_by("-created_at").values_list("correct", "size")
    return summarize_scores([correct / size for correct, size in rows[:MAX_PEOPLE]])


def summarize_scores(scores: list[float]) -> PeopleScores:
    if len(scores) < MIN_PEOPLE:
        return PeopleScores(len(scores))
    from scipy.special import stdtrit  # slow to import, and most requests never need it

    mean = fmean(scores)
    margin = float(stdtrit(len(scores) - 1, 1 - scoring.TAIL)) * stdev(scores) / sqrt(len(scores))
    interval = (max(0.0, mean - margin), min(1.0, mean + margin))
    if len(set(scores)) == 1:
        # The t interval has no width when all scores are equal, so take each for a test of the least size.
        answers = MIN_SIZE_FOR_PEOPLE * len(scores)
        interval = scoring.wilson(round(mean * answers), answers)
    return PeopleScores(len(scores), mean, interval, tuple(scores))
