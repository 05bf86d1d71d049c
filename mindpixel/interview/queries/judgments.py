"""What the judges said about one interview, and how well they do across the site."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from mindpixel.core import agreement
from mindpixel.interview.models import SCALES, SCORES, Interview, Judgment
from mindpixel.mist.rules.scores import PartialScore

# Agreement is measured once this many interviews each have at least two judges.
MIN_INTERVIEWS = 5
# The latest judgments are enough for an interval, and the limit bounds what a page costs.
MAX_JUDGMENTS = 5000


class ScaleSummary(NamedTuple):
    title: str
    mean: float
    low: int
    high: int


class Verdict(NamedTuple):
    """The judgments of one interview, taken together."""

    scales: list[ScaleSummary]
    guessed_human: PartialScore
    within_a_point: float | None  # How often two judges' scores were this close. It needs two judges.


class JudgeStatistics(NamedTuple):
    accuracy: list[PartialScore]
    shared_interviews: int  # How many interviews have more than one judge.
    alphas: dict[str, agreement.Estimate]  # Krippendorff's alpha for the guess and for each scale.


def summarize_judgments(interview: Interview) -> Verdict | None:
    """Return the scores and guesses for one interview, or None if it has not been judged."""
    judgments = list(_list_counted_judgments().filter(interview=interview))
    if not judgments:
        return None
    scales = []
    close_pairs = []
    for name, title in SCALES.items():
        scores = [(judgment.scores or {})[name] for judgment in judgments]
        scales.append(ScaleSummary(title, fmean(scores), min(scores), max(scores)))
        close_pairs += [abs(first - second) <= 1 for first, second in combinations(scores, 2)]
    guessed_human = sum(bool(judgment.guessed_human) for judgment in judgments)
    return Verdict(
        scales,
        guessed_human=PartialScore("", guessed_human, len(judgments)),
        within_a_point=fmean(close_pairs) if close_pairs else None,
    )


def measure_judges() -> JudgeStatistics:
    """Return how often the site's judges guess right, and how well they agree with each other."""
    newest_first = _list_counted_judgments().order_by("-pk")
    columns = ("interview_id", "interview__by_hand", "guessed_human", "scores")
    rows = list(newest_first.values_list(*columns, named=True)[:MAX_JUDGMENTS])

    accuracy = []
    for label, by_hand in (("Right about people", True), ("Right about machines", False)):
        guesses = [row.guessed_human for row in rows if row.interview__by_hand == by_hand]
        if guesses:
            accuracy.append(PartialScore(label, guesses.count(by_hand), len(guesses)))

    judge_counts = Counter(row.interview_id for row in rows)
    shared_ids = [interview_id for interview_id, count in judge_counts.items() if count > 1]
    alphas = {}
    if len(shared_ids) >= MIN_INTERVIEWS:
        guessed = [(row.interview_id, row.guessed_human) for row in rows]
        alphas["Person or machine"] = _measure_alpha(guessed, shared_ids, categories=(False, True))
        for name, title in SCALES.items():
            scored = [(row.interview_id, row.scores[name]) for row in rows]
            alphas[title] = _measure_alpha(scored, shared_ids, categories=SCORES)
    return JudgeStatistics(accuracy, len(shared_ids), alphas)


def _measure_alpha(
    ratings: Iterable[tuple[int, object]], interview_ids: Sequence[int], *, categories: Sequence[object]
) -> agreement.Estimate:
    """Return Krippendorff's alpha on these interviews, from pairs of an interview's id and a category."""
    totals = Counter(ratings)
    counts = [[totals[interview_id, category] for category in categories] for interview_id in interview_ids]
    return agreement.measure(counts).krippendorff_alpha


def _list_counted_judgments() -> QuerySet[Judgment]:
    return Judgment.objects.filter(guessed_human__isnull=False, judge__banned=False)
