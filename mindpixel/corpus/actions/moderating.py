"""What moderators do. Each action is logged with what it replaced, so that it can be reversed."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.text import clean_question
from mindpixel.corpus.actions.settling import recount_questions
from mindpixel.corpus.models import (
    Decision,
    Flag,
    Moderation,
    PendingRecount,
    Pool,
    Question,
    SeenQuestion,
    Status,
)
from mindpixel.corpus.rules.status import build_question
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_moderator

Action = Decision.Action
_RESTORED = ("moderation", "marked_answer", "fingerprint")


@transaction.atomic
def hold_question(*, question_id: int, reason: str) -> Decision:
    """The site's own decision. It leaves the flags for a moderator to read."""
    return _decide(None, Action.HOLD, _lock(question_id), note=reason, moderation=Moderation.HELD)


@transaction.atomic
def approve_question(*, moderator: Person, question_id: int) -> Decision:
    return _decide(moderator, Action.APPROVE, _lock(question_id), moderation=Moderation.APPROVED)


@transaction.atomic
def remove_question(*, moderator: Person, question_id: int) -> Decision:
    return _decide(moderator, Action.REMOVE, _lock(question_id), moderation=Moderation.REMOVED)


@transaction.atomic
def mark_anchor(*, moderator: Person, question_id: int, answer: bool) -> Decision:
    """Approve it, and let it check voters against this answer. Its own key still comes from the votes."""
    require_moderator(moderator)
    question = _lock(question_id)
    if question.pool == Pool.SEALED:
        raise Refusal("A sealed question cannot be an anchor, since newcomers would learn its answer.")
    note = f"Its answer is {'yes' if answer else 'no'}."
    return _decide(
        moderator, Action.ANCHOR, question, note=note, moderation=Moderation.APPROVED, marked_answer=answer
    )


@transaction.atomic
def reword_question(*, moderator: Person, question_id: int, text: str) -> Decision:
    """Text never changes under its votes, so the old question is removed and a new one starts with none."""
    require_moderator(moderator)
    old, text = _lock(question_id), clean_question(text)
    if text == old.text:
        raise Refusal("The wording is unchanged.")
    kept = {
        name: getattr(old, name) for name in ("language", "topic", "pool", "public", "author_id", "source_id")
    }
    new = build_question(text, moderation=Moderation.APPROVED, **kept)
    if twin := Question.objects.filter(fingerprint=new.fingerprint).exclude(pk=old.pk).first():
        raise Conflict(f"Question {twin.pk} has that wording already.", code="duplicate")
    released = None if new.fingerprint == old.fingerprint else old.fingerprint
    decision = _decide(moderator, Action.REWORD, old, moderation=Moderation.REMOVED, fingerprint=released)
    new.save()
    # Those who voted on the old wording have seen its tally.
    SeenQuestion.objects.bulk_create(
        SeenQuestion(person_id=pk, question=new) for pk in old.votes.values_list("person", flat=True)
    )
    decision.replacement = new
    decision.save()
    return decision


@transaction.atomic
def ban_person(*, moderator: Person, person_id: int) -> Decision:
    """Their votes and flags stop counting, earlier ones included, and their open questions are held."""
    require_moderator(moderator)
    if not Person.objects.filter(pk=person_id, is_staff=False, banned=False).update(banned=True):
        raise Conflict("That person is banned already, or is a moderator.")
    PendingRecount.objects.create(person_id=person_id)
    unread = Question.objects.filter(author=person_id, status=Status.OPEN, moderation=Moderation.NONE)
    holds = [hold_question(question_id=pk, reason="Its author was banned.").pk for pk in _lock_all(unread)]
    return Decision.objects.create(
        action=Action.BAN, moderator=moderator, person_id=person_id, before={"holds": holds}
    )


@transaction.atomic
def reverse_decision(*, moderator: Person, decision_id: int) -> Decision:
    """Restore what a decision replaced. Decisions on one question are reversed newest first."""
    require_moderator(moderator)
    decision = Decision.objects.select_for_update().filter(pk=decision_id, reversed_at=None).first()
    if decision is None:
        raise Conflict("That decision has been reversed already.")
    if decision.person_id:
        Person.objects.filter(pk=decision.person_id).update(banned=False)
        PendingRecount.objects.create(person_id=decision.person_id)
        holds = Decision.objects.filter(pk__in=decision.before["holds"], reversed_at=None)
        waiting = _lock_all(
            Question.objects.filter(pk__in=holds.values("question"), moderation=Moderation.HELD)
        )
        for one in holds.filter(question__in=waiting):
            with suppress(Conflict):
                reverse_decision(moderator=moderator, decision_id=one.pk)
    else:
        _restore(decision)
    decision.reversed_at, decision.reversed_by = timezone.now(), moderator
    decision.save()
    return decision


def _lock_all(questions: QuerySet[Question]) -> list[int]:
    """At once and in order, as the worker does, since settling any one also takes the figures' lock."""
    return list(questions.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


def _lock(question_id: int) -> Question:
    if question := Question.objects.select_for_update(no_key=True).filter(pk=question_id).first():
        return question
    raise NotFound("There is no question with this id.")


def _decide(
    moderator: Person | None, action: str, question: Question, note: str = "", **changes: Any
) -> Decision:
    flags = []
    if moderator:
        require_moderator(moderator)
        flags = list(question.flags.filter(reviewed=False).values_list("pk", flat=True))
    if question.fingerprint is None:
        raise Conflict("A rewording has replaced this question. Reverse that in the log first.")
    if not flags and all(getattr(question, name) == value for name, value in changes.items()):
        raise Conflict("That has been done already.")
    before = {"flags": flags, **{name: getattr(question, name) for name in _RESTORED}}
    Question.objects.filter(pk=question.pk).update(**changes)
    Flag.objects.filter(pk__in=flags).update(reviewed=True)
    recount_questions([question.pk])
    return Decision.objects.create(
        action=action, moderator=moderator, question=question, note=note, before=before
    )


def _restore(decision: Decision) -> None:
    touched = [_lock(pk).pk for pk in (decision.question_id, decision.replacement_id) if pk]
    if Decision.objects.filter(question_id__in=touched, reversed_at=None, pk__gt=decision.pk).exists():
        raise Conflict("A later decision stands on this question. Reverse that one first.")
    Question.objects.filter(pk__in=touched[1:]).update(moderation=Moderation.REMOVED, fingerprint=None)
    Question.objects.filter(pk=touched[0]).update(**{name: decision.before[name] for name in _RESTORED})
    Flag.objects.filter(pk__in=decision.before["flags"]).update(reviewed=False)
    recount_questions(touched)
