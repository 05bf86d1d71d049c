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
# The fields of a question that a decision may change, and that reversing it restores.
_RESTORED = ("moderation", "marked_answer", "fingerprint")


@transaction.atomic
def hold_question(*, question_id: int, reason: str) -> Decision:
    """Hold a question by the site's own decision. Its flags stay open for a moderator to read."""
    return _decide(None, Action.HOLD, _lock_question(question_id), note=reason, moderation=Moderation.HELD)


@transaction.atomic
def approve_question(*, moderator: Person, question_id: int) -> Decision:
    """Let a question be dealt, and close its flags."""
    require_moderator(moderator)
    return _decide(moderator, Action.APPROVE, _lock_question(question_id), moderation=Moderation.APPROVED)


@transaction.atomic
def remove_question(*, moderator: Person, question_id: int) -> Decision:
    """Take a question down, and close its flags."""
    require_moderator(moderator)
    return _decide(moderator, Action.REMOVE, _lock_question(question_id), moderation=Moderation.REMOVED)


@transaction.atomic
def mark_anchor(*, moderator: Person, question_id: int, answer: bool) -> Decision:
    """Approve a question, and check voters against this answer. Its own answer still comes from the votes."""
    require_moderator(moderator)
    question = _lock_question(question_id)
    if question.pool == Pool.SEALED:
        raise Refusal("A sealed question cannot be an anchor, since newcomers would learn its answer.")
    note = f"Its answer is {'yes' if answer else 'no'}."
    return _decide(
        moderator, Action.ANCHOR, question, note=note, moderation=Moderation.APPROVED, marked_answer=answer
    )


@transaction.atomic
def reword_question(*, moderator: Person, question_id: int, text: str) -> Decision:
    """Remove a question and add a reworded one with no votes, since a vote holds only for the text it saw."""
    require_moderator(moderator)
    old, text = _lock_question(question_id), clean_question(text)
    if text == old.text:
        raise Refusal("The wording is unchanged.")
    inherited = {
        name: getattr(old, name) for name in ("language", "topic", "pool", "public", "author_id", "source_id")
    }
    new = build_question(text, moderation=Moderation.APPROVED, **inherited)
    if duplicate := Question.objects.filter(fingerprint=new.fingerprint).exclude(pk=old.pk).first():
        raise Conflict(f"Question {duplicate.pk} has that wording already.", code="duplicate")
    # Fingerprints are unique, so the old question gives its own up if the new wording has the same one.
    old_fingerprint = None if new.fingerprint == old.fingerprint else old.fingerprint
    decision = _decide(
        moderator, Action.REWORD, old, moderation=Moderation.REMOVED, fingerprint=old_fingerprint
    )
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
    """Stop a person's votes and flags from counting, earlier ones included, and hold their open questions."""
    require_moderator(moderator)
    if not Person.objects.filter(pk=person_id, is_staff=False, banned=False).update(banned=True):
        raise Conflict("That person is banned already, or is a moderator.")
    PendingRecount.objects.create(person_id=person_id)
    unreviewed = Question.objects.filter(author=person_id, status=Status.OPEN, moderation=Moderation.NONE)
    holds = [
        hold_question(question_id=pk, reason="Its author was banned.").pk
        for pk in _lock_questions(unreviewed)
    ]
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
        held_ids = _lock_questions(
            Question.objects.filter(pk__in=holds.values("question"), moderation=Moderation.HELD)
        )
        for hold in holds.filter(question__in=held_ids):
            with suppress(Conflict):
                reverse_decision(moderator=moderator, decision_id=hold.pk)
    else:
        _restore(decision)
    decision.reversed_at, decision.reversed_by = timezone.now(), moderator
    decision.save()
    return decision


def _lock_questions(questions: QuerySet[Question]) -> list[int]:
    """Lock the questions and return their ids.

    They are locked together and in the worker's order, since recounting any one also locks the cache.
    """
    return list(questions.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


def _lock_question(question_id: int) -> Question:
    if question := Question.objects.select_for_update(no_key=True).filter(pk=question_id).first():
        return question
    raise NotFound("There is no question with this id.")


def _decide(
    moderator: Person | None, action: str, question: Question, note: str = "", **changes: Any
) -> Decision:
    """Apply the changes to a locked question, recount it, and log the decision."""
    flags = []
    if moderator:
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
    """Put back what a decision on a question changed, and remove the rewording that it made, if any."""
    question_ids = [_lock_question(pk).pk for pk in (decision.question_id, decision.replacement_id) if pk]
    if Decision.objects.filter(question_id__in=question_ids, reversed_at=None, pk__gt=decision.pk).exists():
        raise Conflict("A later decision stands on this question. Reverse that one first.")
    Question.objects.filter(pk__in=question_ids[1:]).update(moderation=Moderation.REMOVED, fingerprint=None)
    Question.objects.filter(pk=question_ids[0]).update(**{name: decision.before[name] for name in _RESTORED})
    Flag.objects.filter(pk__in=decision.before["flags"]).update(reviewed=False)
    recount_questions(question_ids)
