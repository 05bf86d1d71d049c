"""Flagging a question for the moderators."""

from django.conf import settings
from django.db import transaction

from mindpixel.core.errors import NotFound
from mindpixel.corpus.actions import moderating, seen
from mindpixel.corpus.models import Flag, Moderation, Question, Vote
from mindpixel.corpus.queries.moderation import open_flags
from mindpixel.corpus.rules.counting import Ballot, counted_ballots
from mindpixel.corpus.rules.tickets import redeem_ticket
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import hash_address
from mindpixel.people.rules.permissions import require_not_banned

FLAGS_TO_HOLD = 3


def flag_question(*, person: Person, ticket: str, reason: str, address: str = "") -> None:
    """Report a dealt question to the moderators, and never deal it to this person again."""
    _save_flag(person, redeem_ticket(person=person, ticket=ticket), reason, address)


def flag_answered_question(*, person: Person, vote_id: int, reason: str, address: str = "") -> None:
    """Report the question of one of the person's votes to the moderators. The vote stays as it is."""
    vote = Vote.objects.filter(person_id=person.pk, pk=vote_id).first()
    if vote is None:
        raise NotFound("That vote is not yours, so nothing was flagged.")
    _save_flag(person, vote.question_id, reason, address)


@transaction.atomic
def _save_flag(person: Person, question_id: int, reason: str, address: str) -> None:
    """Save the flag unless the person has one on this question, and hold a question that has enough."""
    require_not_banned(person)
    person = get_or_create_guest(person)
    seen.mark_seen(person=person, question_ids=[question_id], answer_shown=False)
    # The lock lets flags that arrive together count each other.
    question = Question.objects.select_for_update(no_key=True).get(pk=question_id)
    details = {"reason": reason, "address": hash_address(address) if settings.SITE_URL else ""}
    Flag.objects.get_or_create(person=person, question=question, defaults=details)
    # Once a moderator has approved it, flags bring it back to the queue but cannot take it down.
    if question.moderation == Moderation.NONE and _count_flags(question) >= FLAGS_TO_HOLD:
        moderating.hold_question(question_id=question_id, reason=f"{FLAGS_TO_HOLD} voters flagged it.")


def _count_flags(question: Question) -> int:
    """Return how many of the question's open flags count, by the same rule as votes."""
    trust = Vote.Trust.GATED if settings.SITE_URL else Vote.Trust.AT_ONCE
    flags = open_flags().filter(question=question).order_by("pk")
    ballots = [
        Ballot(
            id=pk,
            answer=Vote.Answer.UNSURE,
            trust=trust,
            address=address,
            is_check=False,
            withdrawn=False,
            voter_banned=False,
            voter_qualified=bool(careful),
        )
        for pk, address, careful in flags.values_list("pk", "address", "person__voter__careful")
    ]
    return len(counted_ballots(ballots))
