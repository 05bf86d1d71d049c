"""Finding interviews for those who may see them, and choosing the next one for a judge."""

from random import Random
from typing import NamedTuple

from django.core.signing import Signer
from django.db.models import Count, Q, QuerySet

from mindpixel.core.errors import NotFound
from mindpixel.core.text import clean_line
from mindpixel.interview.models import Interview, Step
from mindpixel.interview.rules import permissions
from mindpixel.people.models import Person

# Measuring agreement needs several judges for one interview, so each gets this many before the next is begun.
JUDGES_WANTED = 3


class Case(NamedTuple):
    """All that a judge sees of an interview. It has no name, no times, and no id that opens a page."""

    ticket: str
    exchanges: list[tuple[str, str]]  # Each prompt with its answer.


def get_interview_by_key(key: str) -> Interview:
    """Return the machine's interview that has this key, which the API calls its id."""
    by_machines = Interview.objects.select_related("machine").filter(by_hand=False)
    if interview := by_machines.filter(key=clean_line(key)).first():
        return interview
    raise NotFound("There is no interview with this id.")


def get_visible_interview(person: Person, slug: str) -> Interview:
    """Return the interview if it is this person's own or any machine's, and otherwise raise `NotFound`."""
    interview = Interview.objects.select_related("machine").filter(slug=clean_line(slug)).first()
    if interview and permissions.may_read(person, interview):
        return interview
    raise NotFound(permissions.NO_INTERVIEW)


def get_own_interview(person: Person, slug: str) -> Interview:
    """Return the interview if this person owns it, and otherwise raise `NotFound`."""
    interview = get_visible_interview(person, slug)
    permissions.require_owner(person, interview)
    return interview


def list_own_interviews(person: Person) -> QuerySet[Interview]:
    """Return the interviews of the person and of their machines, newest first."""
    if not person.pk:
        return Interview.objects.none()
    return person.interviews.select_related("machine").order_by("-created_at")


def get_current_step(interview: Interview) -> Step | None:
    """Return the first step that has no answer, or None if the interview is finished."""
    return interview.steps.filter(answered_at=None).first()


def list_offered_interviews() -> QuerySet[Interview]:
    """Return the interviews that judges may read."""
    offered = Interview.objects.filter(offered=True, blocked=False, finished_at__isnull=False)
    return offered.exclude(person__banned=True)


def get_ticket_signer(person: Person) -> Signer:
    """Return the signer of this judge's tickets.

    It is salted with a guest's key, because their pseudonym can change when they are first saved.
    """
    return Signer(salt=f"mindpixel.judging {person.guest_key or person.pk}")


def choose_next_case(person: Person) -> Case | None:
    """Choose an interview for this person to judge, or return None if none is left.

    A person's and a machine's are equally likely, so the mix on offer is no clue. The choice depends only on
    the judge and on how many they have judged, so reloading the page keeps it.
    """
    signer = get_ticket_signer(person)
    judged = person.judgments.count() if person.pk else 0
    rng = Random(signer.signature(f"deal {judged}"))
    unjudged = _list_unjudged_interviews(person)
    kinds = sorted(unjudged.values_list("form", "by_hand").distinct())
    if not kinds:
        return None
    # Prefer a form that both people and machines have taken, so that the length is no clue either.
    shared_kinds = [(form, by_hand) for form, by_hand in kinds if (form, not by_hand) in kinds]
    form, by_hand = rng.choice(shared_kinds or kinds)
    judges = Count("judgments", filter=Q(judgments__guessed_human__isnull=False))
    candidates = unjudged.filter(form=form, by_hand=by_hand).annotate(judges=judges)
    nearest_to_enough = candidates.filter(judges__lt=JUDGES_WANTED).order_by("-judges", "pk").first()
    interview = nearest_to_enough or candidates.order_by("judges", "pk").first()
    if interview is None:
        return None
    return Case(signer.sign(str(interview.pk)), list(interview.steps.values_list("text", "answer")))


def _list_unjudged_interviews(person: Person) -> QuerySet[Interview]:
    offered = list_offered_interviews()
    if not person.pk:
        return offered
    return offered.exclude(person=person).exclude(pk__in=person.judgments.values("interview"))
