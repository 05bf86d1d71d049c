"""Choosing the question that a person votes on next."""

from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import Question, Voter
from mindpixel.corpus.queries.dealing import find_anchor, find_most_wanted, find_recheck, find_votable
from mindpixel.corpus.queries.voters import get_voter
from mindpixel.corpus.rules import checks
from mindpixel.corpus.rules.tickets import issue_ticket
from mindpixel.people.models import Person

# The share of a qualified voter's deals that go back to a decided question.
RECHECK_SHARE = 0.1


class Deal(NamedTuple):
    """A question to show, and the ticket to vote on it with."""

    question: Question
    ticket: str


def deal_question(*, person: Person, language: str = DEFAULT_LANGUAGE) -> Deal | None:
    """Deal the person's next question, or return None if they have met them all.

    The deal is remembered, so a reload shows the same question. Nothing is written for an unsaved guest.
    """
    voter = get_voter(person)
    question = find_votable(person, voter.dealt_id) if voter.dealt_id else None
    if question is None or question.language != language:
        question = _choose_question(person, voter, language)
        if question is None:
            return None
        if person.pk:
            if voter.pk is None:
                voter = person.voter = Voter.objects.get_or_create(person=person)[0]
            voter.dealt, voter.dealt_at = question, timezone.now()
            voter.save(update_fields=["dealt", "dealt_at"])
    return Deal(question, issue_ticket(person, question))


def _choose_question(person: Person, voter: Voter, language: str) -> Question | None:
    """Choose from the queue. On a public site, choose a check or a recheck instead when one is due."""
    if not settings.SITE_URL:
        return find_most_wanted(person, language)
    if checks.check_is_due(person, voter) and (anchor := _choose_anchor(person, voter, language)):
        return anchor
    if voter.careful and checks.rng_for(person, f"recheck {voter.votes}").random() < RECHECK_SHARE:
        return _choose_recheck(person, voter, language) or find_most_wanted(person, language)
    return find_most_wanted(person, language) or _choose_recheck(person, voter, language)


def _choose_anchor(person: Person, voter: Voter, language: str) -> Question | None:
    rng = checks.rng_for(person, f"anchor {voter.votes}")
    answer = checks.next_expected_answer(checks.CheckRecord.of(voter), rng)
    return find_anchor(person, language, answer=answer, rng=rng)


def _choose_recheck(person: Person, voter: Voter, language: str) -> Question | None:
    return find_recheck(person, language, rng=checks.rng_for(person, f"decided {voter.votes}"))
