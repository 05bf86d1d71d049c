"""Finding interviews, for those who may see them."""

from random import Random
from typing import NamedTuple

from django.core.signing import Signer
from django.db.models import Count, Q, QuerySet

from mindpixel.core.errors import NotFound
from mindpixel.core.text import clean_line
from mindpixel.interview.models import Interview, Step
from mindpixel.people.models import Person

# Agreement needs several judges on one interview, so each gets this many before the next is begun.
JUDGES_WANTED = 3
MISSING = "There is no such interview. A person's opens only in the browser or account that took it."


class Case(NamedTuple):
    """All that a judge gets: no name, no times, and no id that leads anywhere."""

    ticket: str
    exchanges: list[tuple[str, str]]


def get_interview_by_key(key: str) -> Interview:
    if (
        found := Interview.objects.select_related("machine")
        .filter(key=clean_line(key), by_hand=False)
        .first()
    ):
        return found
    raise NotFound("There is no interview with this id.")


def get_visible_interview(person: Person, slug: str) -> Interview:
    """A machine's is open to whoever has its link."""
    found = Interview.objects.select_related("machine").filter(slug=clean_line(slug)).first()
    if found and (not found.by_hand or owns(person, found)):
        return found
    raise NotFound(MISSING)


def get_own_interview(person: Person, slug: str) -> Interview:
    if owns(person, found := get_visible_interview(person, slug)):
        return found
    raise NotFound(MISSING)


def owns(person: Person, interview: Interview) -> bool:
    return bool(person.pk) and interview.person_id == person.pk


def interviews_of(person: Person) -> QuerySet[Interview]:
    if not person.pk:
        return Interview.objects.none()
    return person.interviews.select_related("machine").order_by("-created_at")


def current_step(interview: Interview) -> Step | None:
    return interview.steps.filter(answered_at=None).first()


def on_offer() -> QuerySet[Interview]:
    return Interview.objects.filter(offered=True, blocked=False, finished_at__isnull=False).exclude(
        person__banned=True
    )


def to_judge(person: Person) -> QuerySet[Interview]:
    if not person.pk:
        return on_offer()
    return on_offer().exclude(person=person).exclude(pk__in=person.judgments.values("interview"))


def signer(person: Person) -> Signer:
    """A guest's pseudonym can change when they are first saved, and their key cannot."""
    return Signer(salt=f"mindpixel.judging {person.guest_key or person.pk}")


def next_case(person: Person) -> Case | None:
    """A coin picks a person's or a machine's, so that the mix on offer is no clue. A reload keeps it."""
    done = person.judgments.count() if person.pk else 0
    dice = Random(signer(person).signature(f"deal {done}"))
    kinds = sorted(to_judge(person).values_list("form", "by_hand").distinct())
    # Nor is its length, while some form has been taken by both.
    kinds = [(form, by_hand) for form, by_hand in kinds if (form, not by_hand) in kinds] or kinds
    if not kinds:
        return None
    form, by_hand = dice.choice(kinds)
    judges = Count("judgments", filter=Q(judgments__guessed_human__isnull=False))
    waiting = to_judge(person).filter(form=form, by_hand=by_hand).annotate(judges=judges)
    found = waiting.filter(judges__lt=JUDGES_WANTED).order_by("-judges", "pk").first()
    found = found or waiting.order_by("judges", "pk").first()
    if found is None:
        return None
    return Case(signer(person).sign(str(found.pk)), list(found.steps.values_list("text", "answer")))
