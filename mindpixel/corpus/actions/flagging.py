"""Flagging a question for the moderators."""

from collections import Counter

from django.conf import settings
from django.db import transaction

from mindpixel.corpus.actions import dealing, moderating, seen
from mindpixel.corpus.models import Flag, Moderation, Question
from mindpixel.corpus.queries.moderation import open_flags
from mindpixel.corpus.rules.status import VOTES_PER_ADDRESS
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import hash_address
from mindpixel.people.rules.permissions import require_not_banned

FLAGS_TO_HOLD = 3


@transaction.atomic
def flag_question(*, person: Person, ticket: str, reason: str, address: str = "") -> None:
    """Report a dealt question, which also skips it for good."""
    question_id = dealing.redeem_ticket(person=person, ticket=ticket)
    require_not_banned(person)
    person = get_or_create_guest(person)
    seen.mark_seen(person=person, question_ids=[question_id], answer_shown=False)
    # Locked, so that flags raised at once still count each other.
    question = Question.objects.select_for_update(no_key=True).get(pk=question_id)
    details = {"reason": reason, "address": hash_address(address) if settings.SITE_URL else ""}
    Flag.objects.get_or_create(person=person, question=question, defaults=details)
    # Once a moderator has approved it, flags bring it back to the queue but cannot take it down.
    if question.moderation == Moderation.NONE and _counted_flags(question) >= FLAGS_TO_HOLD:
        moderating.hold_question(question_id=question_id, reason=f"{FLAGS_TO_HOLD} voters flagged it.")


def _counted_flags(question: Question) -> int:
    """Flags count as votes do."""
    flags = open_flags().filter(question=question)
    if not settings.SITE_URL:
        return flags.count()
    addresses = Counter(flags.filter(person__voter__careful=True).values_list("address", flat=True))
    return sum(min(count, VOTES_PER_ADDRESS) for count in addresses.values())
