"""What shows only across interviews or across judges: the framing effect, and the judges' scores."""

from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, Q, QuerySet

from mindpixel.core import agreement, scoring
from mindpixel.interview.models import SCALES, UNNAMED, Interview, Judgment, Step
from mindpixel.mist.models import Machine
from mindpixel.mist.queries.results import PartialScore

MIN_ANSWERS = 10
MAX_MACHINES = 30
MIN_INTERVIEWS = 5
# The latest are enough for an interval, and bound what a page costs.
MAX_JUDGMENTS = 5000


class Framing(NamedTuple):
    """Yes answers under the framing that invites them, and under the other."""

    label: str
    inviting: PartialScore
    other: PartialScore

    @property
    def effect(self) -> float | None:
        enough = min(self.inviting.size, self.other.size) >= MIN_ANSWERS
        return self.inviting.score - self.other.score if enough else None

    @property
    def interval(self) -> tuple[float, float]:
        return scoring.difference(self.inviting[1:], self.other[1:])


class Scale(NamedTuple):
    title: str
    mean: float
    low: int
    high: int


class Taker(NamedTuple):
    """All people, a registered machine, or every unregistered one of a name."""

    by_hand: bool
    machine: int | None
    model: str


PEOPLE = Taker(True, None, "")


def framing_effects(also: Interview | None = None) -> list[Framing]:
    """People's, then machines'. Anyone can claim a name, so a public site lists only registered ones."""
    own = Taker(also.by_hand, also.machine_id, also.model) if also else PEOPLE
    steps = Step.objects.filter(said_yes__isnull=False).exclude(interview__person__banned=True).order_by()
    rows = steps.values_list(*(f"interview__{name}" for name in Taker._fields), "framing")
    shares: dict[tuple[Taker, int], PartialScore] = defaultdict(lambda: PartialScore("", 0, 0))
    sizes = Counter({PEOPLE: 0})
    for *who, framing, yes, size in rows.annotate(yes=Count("pk", Q(said_yes=True)), size=Count("pk")):
        if (taker := Taker(*who)) in (PEOPLE, own) or taker.machine or not settings.SITE_URL:
            shares[taker, framing] = PartialScore("", yes, size)
            sizes[taker] += size
    shown = sorted(sizes, key=lambda taker: (taker != PEOPLE, taker != own, -sizes[taker]))[
        : 1 + MAX_MACHINES
    ]
    machines = Machine.objects.in_bulk([taker.machine for taker in shown if taker.machine])

    def label(taker: Taker) -> str:
        return "People" if taker.by_hand else str(machines.get(taker.machine) or taker.model or UNNAMED)

    return [Framing(label(taker), shares[taker, 0], shares[taker, 1]) for taker in shown]


def verdict(interview: Interview) -> dict[str, Any] | None:
    """One interview's scores. `close` is how often two judges' scores on a scale are within a point."""
    judgments = list(_counted().filter(interview=interview))
    if not judgments:
        return None
    scores = {title: [(one.scores or {})[name] for one in judgments] for name, title in SCALES.items()}
    pairs = [
        abs(first - second) <= 1 for given in scores.values() for first, second in combinations(given, 2)
    ]
    return {
        "scales": [Scale(title, fmean(given), min(given), max(given)) for title, given in scores.items()],
        "human": PartialScore("", sum(bool(one.guessed_human) for one in judgments), len(judgments)),
        "close": fmean(pairs) if pairs else None,
    }


def judges() -> dict[str, Any]:
    """Across the site: how often they are right, and Krippendorff's alpha on the guess and on each scale."""
    rows = (
        _counted().order_by("-pk").values_list("interview", "interview__by_hand", "guessed_human", "scores")
    )
    latest = list(rows[:MAX_JUDGMENTS])
    shared = [pk for pk, size in Counter(row[0] for row in latest).items() if size > 1]

    def alpha(given: list[tuple[int, object]], categories: range) -> agreement.Estimate:
        tally = Counter(given)
        return agreement.measure(
            [[tally[pk, category] for category in categories] for pk in shared]
        ).krippendorff_alpha

    alphas = {}
    if len(shared) >= MIN_INTERVIEWS:
        alphas["Person or machine"] = alpha([(pk, human) for pk, _, human, _ in latest], range(2))
        for name, title in SCALES.items():
            alphas[title] = alpha([(pk, (scores or {})[name]) for pk, _, _, scores in latest], range(1, 6))
    right = Counter((by_hand, by_hand == human) for _, by_hand, human, _ in latest)
    accuracy = [
        PartialScore(label, right[kind, True], right[kind, True] + right[kind, False])
        for label, kind in (("Right about people", True), ("Right about machines", False))
    ]
    return {"alphas": alphas, "shared": len(shared), "accuracy": [share for share in accuracy if share.size]}


def _counted() -> QuerySet[Judgment]:
    return Judgment.objects.filter(guessed_human__isnull=False, judge__banned=False)
