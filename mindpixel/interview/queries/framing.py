"""The framing effect: how much the wording of a choice changes the answers, across many interviews."""

from collections import Counter
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Q

from mindpixel.core import scoring
from mindpixel.interview.models import UNNAMED, Interview, Step
from mindpixel.mist.models import Machine
from mindpixel.mist.rules.scores import PartialScore

MIN_ANSWERS = 10
MAX_MACHINES = 30
# These are the values of `Step.framing`.
INVITING, OTHER = 0, 1
NO_ANSWERS = PartialScore("", 0, 0)


class FramingEffect(NamedTuple):
    """One taker's yes answers under the framing that invites a yes, and under the other."""

    label: str
    inviting: PartialScore
    other: PartialScore

    @property
    def effect(self) -> float | None:
        """The difference between the two shares of yes, or None if either has too few answers."""
        if min(self.inviting.size, self.other.size) < MIN_ANSWERS:
            return None
        return self.inviting.score - self.other.score

    @property
    def interval(self) -> tuple[float, float]:
        return scoring.difference(
            (self.inviting.correct, self.inviting.size), (self.other.correct, self.other.size)
        )


class Taker(NamedTuple):
    """Whose answers are counted together: all people, a registered machine, or all that claim one name."""

    by_hand: bool
    machine_id: int | None
    model: str


PEOPLE = Taker(by_hand=True, machine_id=None, model="")


def measure_framing_effects(also: Interview | None = None) -> list[FramingEffect]:
    """Return the effect for people, then for the taker of `also`, then for the machines that answered most.

    Anyone can claim a name, so apart from the taker of `also` a public site lists only registered machines.
    """
    own = Taker(also.by_hand, also.machine_id, also.model) if also else PEOPLE
    yes_shares = _count_yes_answers()
    answer_counts = Counter({PEOPLE: 0})
    for (taker, _), share in yes_shares.items():
        if taker in (PEOPLE, own) or taker.machine_id or not settings.SITE_URL:
            answer_counts[taker] += share.size
    takers = sorted(answer_counts, key=lambda taker: (taker != PEOPLE, taker != own, -answer_counts[taker]))
    takers = takers[: 1 + MAX_MACHINES]
    machines = Machine.objects.in_bulk([taker.machine_id for taker in takers if taker.machine_id])
    return [
        FramingEffect(
            label="People"
            if taker.by_hand
            else str(machines.get(taker.machine_id) or taker.model or UNNAMED),
            inviting=yes_shares.get((taker, INVITING), NO_ANSWERS),
            other=yes_shares.get((taker, OTHER), NO_ANSWERS),
        )
        for taker in takers
    ]


def _count_yes_answers() -> dict[tuple[Taker, int], PartialScore]:
    """Return the yes answers out of all answers, for each taker and framing."""
    steps = Step.objects.filter(said_yes__isnull=False).exclude(interview__person__banned=True).order_by()
    groups = steps.values_list("interview__by_hand", "interview__machine", "interview__model", "framing")
    rows = groups.annotate(yes=Count("pk", Q(said_yes=True)), size=Count("pk"))
    return {
        (Taker(by_hand, machine_id, model), framing): PartialScore("", yes, size)
        for by_hand, machine_id, model, framing, yes, size in rows
    }
