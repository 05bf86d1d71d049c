"""Judging an offered interview, blind and once."""

from collections.abc import Mapping

from django.conf import settings
from django.core.signing import BadSignature
from django.db import transaction

from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.interview.models import SCALES, Interview, Judgment
from mindpixel.interview.queries import interviews
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

FLAGS_TO_BLOCK = 2


def judge(*, person: Person, ticket: str, scores: Mapping[str, int], human: bool) -> bool:
    """Returns whether a person wrote it."""
    if set(scores) != set(SCALES) or not all(1 <= score <= 5 for score in scores.values()):
        raise Refusal("Give a score from 1 to 5 on each of the five scales.")
    return _record(person, ticket, scores=dict(scores), guessed_human=human).by_hand


@transaction.atomic
def pass_by(*, person: Person, ticket: str, flagged: bool) -> None:
    """A moderator's flag, or two from people whose votes count, takes it from the judges."""
    interview = _record(person, ticket, flagged=flagged)
    flags = interview.judgments.filter(flagged=True, judge__banned=False)
    if settings.SITE_URL:
        flags = flags.filter(judge__voter__careful=True)
    if flagged and (person.is_staff or flags.count() >= FLAGS_TO_BLOCK):
        Interview.objects.filter(pk=interview.pk).update(blocked=True)


@transaction.atomic
def _record(person: Person, ticket: str, **fields: object) -> Interview:
    if person.banned:
        raise Forbidden("A moderator has closed judging to you.")
    try:
        pk = interviews.signer(person).unsign(ticket)
    except BadSignature:
        raise Conflict("That interview was dealt to someone else. Reload the page.") from None
    interview = Interview.objects.select_for_update(no_key=True).filter(pk=pk).first()
    if not (interview and interviews.on_offer().filter(pk=pk).exists()):
        raise Conflict("That interview has been withdrawn. Reload the page for another.")
    Judgment.objects.get_or_create(interview=interview, judge=get_or_create_guest(person), defaults=fields)
    return interview
