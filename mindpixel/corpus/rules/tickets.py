"""Tickets: signed proof that the site dealt a question to a person.

A vote must come with one, so nobody chooses what to vote on. Being signed, it needs no database row, so a
first visit is dealt a question without a write.
"""

from django.utils.crypto import constant_time_compare, salted_hmac

from mindpixel.core.errors import Conflict
from mindpixel.corpus.models import Pool, Question
from mindpixel.people.models import Person


def issue_ticket(person: Person, question: Question) -> str:
    """Return the ticket that lets this person vote on this question.

    A sealed question's id is masked, because ids follow the imported file, which may be sorted by answer.
    """
    signature = _signature(person, question.pk)
    number = question.pk ^ _mask(signature) if question.pool == Pool.SEALED else question.pk
    return f"{number}-{signature}"


def redeem_ticket(*, person: Person, ticket: str) -> int:
    """Return the id of the question that the ticket dealt to this person, or refuse the ticket."""
    number, _, signature = ticket.partition("-")
    if number.isascii() and number.isdecimal():
        for question_id in (int(number), int(number) ^ _mask(signature)):
            if constant_time_compare(signature, _signature(person, question_id)):
                return question_id
    raise Conflict(
        "That question was dealt to someone else, or before you signed in or out, so nothing was recorded."
    )


def _signature(person: Person, question_id: int) -> str:
    holder = person.guest_key or person.pseudonym
    return salted_hmac("mindpixel.deal", f"{holder}:{question_id}", algorithm="sha256").hexdigest()[:24]


def _mask(signature: str) -> int:
    return int.from_bytes(salted_hmac("mindpixel.mask", signature, algorithm="sha256").digest()[:6])
