"""Judging an offered interview. A judge does not know who gave it, and judges it only once."""

from collections.abc import Mapping

from django.conf import settings
from django.core.signing import BadSignature
from django.db import transaction

from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.interview.models import SCALES, SCORES, Interview, Judgment
from mindpixel.interview.queries import interviews
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

FLAGS_TO_BLOCK = 2


def judge_case(*, person: Person, ticket: str, scores: Mapping[str, int], human: bool) -> bool:
    """Store the scores and the guess of a judge, and return whether the interview came from a person."""
    if set(scores) != set(SCALES) or not all(score in SCORES for score in scores.values()):
        raise Refusal(f"Give a score from {SCORES[0]} to {SCORES[-1]} on each of the five scales.")
    return _store_judgment(person, ticket, scores=dict(scores), guessed_human=human).by_hand


@transaction.atomic
def skip_case(*, person: Person, ticket: str, flagged: bool) -> None:
    """Record that a judge skipped an interview, and perhaps flagged it as abusive.

    Judges no longer get an interview after one flag from a moderator, or `FLAGS_TO_BLOCK` flags from people
    whose votes count.
    """
    interview = _store_judgment(person, ticket, flagged=flagged)
    flags = interview.judgments.filter(flagged=True, judge__banned=False)
    if settings.SITE_URL:
        flags = flags.filter(judge__voter__careful=True)
    if flagged and (person.is_staff or flags.count() >= FLAGS_TO_BLOCK):
        Interview.objects.filter(pk=interview.pk).update(blocked=True)


@transaction.atomic
def _store_judgment(person: Person, ticket: str, **fields: object) -> Interview:
    """Lock and return the interview on the ticket, and store the judgment unless this judge has given one."""
    if person.banned:
        raise Forbidden("A moderator has closed judging to you.")
    try:
        interview_id = interviews.get_ticket_signer(person).unsign(ticket)
    except BadSignature:
        raise Conflict("That interview was dealt to someone else. Reload the page.") from None
    interview = Interview.objects.select_for_update(no_key=True).filter(pk=interview_id).first()
    if not (interview and interviews.list_offered_interviews().filter(pk=interview_id).exists()):
        raise Conflict("That interview has been withdrawn. Reload the page for another.")
    Judgment.objects.get_or_create(interview=interview, judge=get_or_create_guest(person), defaults=fields)
    return interview
