"""Judging an offered interview. A judge does not know who gave it, and judges it only once."""

from collections.abc import Mapping

from django.core.signing import BadSignature
from django.db import transaction

from mindpixel.core.errors import Conflict, Expired, Forbidden, Refusal
from mindpixel.interview.models import SCALES, SCORES, Interview, Judgment
from mindpixel.interview.queries import flags, interviews
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

FLAGS_TO_BLOCK = 2
WITHDRAWN = "That interview was withdrawn from judging after you opened it, so your reply was not saved."


@transaction.atomic
def judge_case(*, person: Person, ticket: str, scores: Mapping[str, int], human: bool) -> bool:
    """Store the scores and the guess of a judge, and return whether the interview came from a person.

    Sending the same judgment again does nothing, and sending a different one is refused.
    """
    if set(scores) != set(SCALES) or not all(score in SCORES for score in scores.values()):
        raise Refusal(f"Give a score from {SCORES[0]} to {SCORES[-1]} on each of the five scales.")
    judgment = _lock_judgment(person, ticket)
    if judgment.guessed_human is None:
        judgment.scores, judgment.guessed_human = dict(scores), human
        _save_if_offered(judgment)
    elif (judgment.scores, judgment.guessed_human) != (scores, human):
        raise Expired("You had judged that interview already, and your first judgment stands.")
    return judgment.interview.by_hand


@transaction.atomic
def skip_case(*, person: Person, ticket: str, flagged: bool) -> None:
    """Record that a judge skipped an interview, and perhaps flagged it. Doing so again changes nothing."""
    judgment = _lock_judgment(person, ticket)
    if judgment.pk and (judgment.flagged or not flagged):
        return
    judgment.flagged = flagged
    _save_if_offered(judgment)
    if flagged and (person.is_staff or _has_enough_flags(judgment.interview)):
        Interview.objects.filter(pk=judgment.interview_id).update(blocked=True)


def _has_enough_flags(interview: Interview) -> bool:
    """Return whether the judges' flags block the interview.

    They never overrule a moderator, because its words cannot change and the same people could flag it again
    as new guests.
    """
    return not interview.reviews.exists() and flags.count_trusted_flags(interview) >= FLAGS_TO_BLOCK


def _lock_judgment(person: Person, ticket: str) -> Judgment:
    """Lock the interview on the ticket, and return this judge's judgment of it, which may not be saved."""
    if person.banned:
        raise Forbidden("A moderator has closed judging to you.")
    try:
        interview_id = interviews.get_ticket_signer(person).unsign(ticket)
    except BadSignature:
        raise Conflict(
            "That page was opened by someone else, or before you signed in or out, "
            "so your reply was not saved."
        ) from None
    interview = Interview.objects.select_for_update(no_key=True).filter(pk=interview_id).first()
    if interview is None:
        raise Expired(WITHDRAWN)
    judge = get_or_create_guest(person)
    return interview.judgments.filter(judge=judge).first() or Judgment(interview=interview, judge=judge)


def _save_if_offered(judgment: Judgment) -> None:
    if not interviews.list_offered_interviews().filter(pk=judgment.interview_id).exists():
        raise Expired(WITHDRAWN)
    judgment.save()
