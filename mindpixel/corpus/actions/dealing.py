"""Choosing the question that a person votes on next."""

import random
from datetime import timedelta
from itertools import product
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from mindpixel.core import settling
from mindpixel.core.errors import Conflict
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.actions.seen import mark_seen
from mindpixel.corpus.models import Pool, Question, Queue, SeenQuestion, Voter
from mindpixel.db import sql
from mindpixel.db.bulk import chunks
from mindpixel.people.models import Person

# What a person may vote on: it is not taken down, and they did not write it, vote on it or see it.
_VOTABLE = """
    q.status IN ('open', 'settled', 'contested') AND (q.author_id IS NULL OR q.author_id <> %(person)s)
    AND NOT EXISTS (SELECT 1 FROM corpus_vote v WHERE v.question_id = q.id AND v.person_id = %(person)s)
    AND NOT EXISTS (SELECT 1 FROM corpus_seen s WHERE s.question_id = q.id AND s.person_id = %(person)s)
"""
# Oldest first, which both finishes a question and starves none; but one with enough votes on their way waits.
_MOST_WANTED = f"""
    SELECT * FROM (
        SELECT * FROM corpus_question q
        WHERE q.language = %(language)s AND q.queue < {Queue.RECHECK:d} AND q.needed > 0 AND {_VOTABLE}
        AND (q.pool = 'practice' OR %(sealed_too)s) ORDER BY q.queue, q.turn, q.id LIMIT %(window)s
    ) AS q
    ORDER BY (SELECT count(*) FROM corpus_voter r WHERE r.dealt_id = q.id AND r.dealt_at > %(since)s)
        / q.needed, q.queue, q.turn, q.id
    LIMIT 1
"""
_ANCHOR = f"""
    SELECT * FROM corpus_question q
    WHERE q.language = %(language)s AND q.anchor_answer = %(answer)s AND q.fingerprint >= %(start)s
    AND {_VOTABLE} ORDER BY q.fingerprint LIMIT 1
"""
_RECHECK = f"""
    SELECT * FROM corpus_question q
    WHERE q.language = %(language)s AND q.queue = {Queue.RECHECK:d} AND q.fingerprint >= %(start)s
    AND {_VOTABLE} ORDER BY q.fingerprint LIMIT 1
"""

# A question on someone's screen is a vote on its way, for this long. Counting those spreads a class
# over the first questions in the queue, where otherwise all would vote on one.
LEASE = timedelta(seconds=60)
WINDOW = 30

# The shares of a qualified voter's deals that check their care, and that revisit a decided question.
CHECK_SHARE = 0.1
RECHECK_SHARE = 0.1


class Deal(NamedTuple):
    question: Question
    ticket: str
    votes_cast: int


def deal_question(*, person: Person, language: str = DEFAULT_LANGUAGE) -> Deal | None:
    """The person's next question, or None when they have met them all. A reload deals the same one."""
    stored = (
        sql.first(Voter, "SELECT * FROM corpus_voter WHERE person_id = %s", [person.pk])
        if person.pk
        else None
    )
    voter = stored or Voter()
    question = votable(person, voter.dealt_id) if voter.dealt_id else None
    if not (question and question.language == language):
        question = _choose(person, voter, language)
        if question and person.pk:
            if not stored:
                Voter.objects.get_or_create(person=person)
            sql.execute(
                "UPDATE corpus_voter SET dealt_id = %s, dealt_at = %s WHERE person_id = %s",
                [question.pk, sql.moment(timezone.now()), person.pk],
            )
    return Deal(question, _ticket(person, question), voter.votes) if question else None


def redeem_ticket(*, person: Person, ticket: str) -> int:
    """The id of the question that this ticket dealt to this person."""
    number, _, signature = ticket.partition("-")
    if number.isascii() and number.isdecimal():
        for question_id in (int(number), int(number) ^ _mask(signature)):
            if constant_time_compare(signature, _signature(person, question_id)):
                return question_id
    raise Conflict("That question was dealt to someone else, so the answer was not recorded.")


def copy_seen(*, guest: Person, account: Person) -> None:
    """Keep out of an account's deals the questions that its owner met as a guest, before signing in."""
    if not (guest.pk and guest.guest_key) or guest == account:
        return
    met = (
        SeenQuestion.objects.filter(person=guest).values_list("question_id", flat=True),
        guest.votes.values_list("question_id", flat=True),
        guest.questions.values_list("pk", flat=True),
    )
    for question_ids in chunks(set().union(*met)):
        mark_seen(person=account, question_ids=question_ids)


def check_is_due(person: Person, voter: Voter) -> bool:
    """Return whether the person's next vote on a public site checks their care, if it is on an anchor.

    This is decided before they answer, so how they answer cannot change whether the vote counts.
    """
    if voter.careful:
        return _dice(person, f"check {voter.votes}").random() < CHECK_SHARE
    # A newcomer has one check in every two votes. The first vote is always one, because a request
    # without a cookie costs nothing and must not be a way to read the queue.
    pair, place = divmod(voter.votes, 2)
    return place == (_dice(person, f"run {pair}").randrange(2) if pair else 0)


def votable(person: Person, question_id: int) -> Question | None:
    return _first(
        f"SELECT * FROM corpus_question q WHERE q.id = %(id)s AND {_VOTABLE}", person, id=question_id
    )


def has_anchors_left(person: Person, language: str) -> bool:
    """Return whether the person can still be dealt a check in this language."""
    return any(_first(_ANCHOR, person, language=language, answer=side, start="") for side in (True, False))


def _first(statement: str, person: Person, **values: object) -> Question | None:
    return sql.first(Question, statement, {"person": person.pk or 0, **values})


def _ticket(person: Person, question: Question) -> str:
    """Return a signed deal, which lets a first visit be dealt a question without a write.

    A sealed question's id is masked, because ids follow the imported file, which may be sorted by answer.
    """
    signature = _signature(person, question.pk)
    number = question.pk ^ _mask(signature) if question.pool == Pool.SEALED else question.pk
    return f"{number}-{signature}"


def _signature(person: Person, question_id: int) -> str:
    holder = person.guest_key or person.pseudonym
    return salted_hmac("mindpixel.deal", f"{holder}:{question_id}", algorithm="sha256").hexdigest()[:24]


def _mask(signature: str) -> int:
    return int.from_bytes(salted_hmac("mindpixel.mask", signature, algorithm="sha256").digest()[:6])


def _choose(person: Person, voter: Voter, language: str) -> Question | None:
    if not settings.SITE_URL:
        return _most_wanted(person, language)
    if check_is_due(person, voter) and (anchor := _anchor(person, voter, language)):
        return anchor
    if voter.careful and _dice(person, f"recheck {voter.votes}").random() < RECHECK_SHARE:
        return _recheck(person, voter, language) or _most_wanted(person, language)
    return _most_wanted(person, language) or _recheck(person, voter, language)


def _most_wanted(person: Person, language: str) -> Question | None:
    # A crawler has no row, and what it reads ends up in training data.
    sealed_too = bool(person.pk or not settings.SITE_URL)
    since = sql.moment(timezone.now() - LEASE)
    return _first(_MOST_WANTED, person, language=language, sealed_too=sealed_too, since=since, window=WINDOW)


def _dice(person: Person, occasion: str) -> random.Random:
    """Chance that the person can neither foresee nor roll again by reloading."""
    return random.Random(salted_hmac("mindpixel.dice", f"{person.pseudonym}:{occasion}").digest())


def _recheck(person: Person, voter: Voter, language: str) -> Question | None:
    """Choose a decided question at random. One dissenting vote can reopen it."""
    start = f"{_dice(person, f'decided {voter.votes}').getrandbits(128):032x}"
    return _first(_RECHECK, person, language=language, start=start) or _first(
        _RECHECK, person, language=language, start=""
    )


def _anchor(person: Person, voter: Voter, language: str) -> Question | None:
    dice = _dice(person, f"anchor {voter.votes}")
    answer = dice.random() < 0.5
    nearly_there = settling.anchor_points(**voter.record) >= settling.ANCHOR_POINTS_NEEDED - 1
    if nearly_there and not (voter.right_yes and voter.right_no):
        answer = not voter.right_yes
    for side, start in product((answer, not answer), (f"{dice.getrandbits(128):032x}", "")):
        if found := _first(_ANCHOR, person, language=language, answer=side, start=start):
            return found
    return None
