"""Bringing questions in line with their votes. All of it is safe to run twice or at once."""

import time
from collections.abc import Collection

from django.db import transaction

from mindpixel.corpus.actions import caching
from mindpixel.corpus.models import PendingRecount, Question, Vote
from mindpixel.corpus.queries import caching as caching_queries
from mindpixel.corpus.rules import status
from mindpixel.db.bulk import update_rows

BATCH = 200


def recount_pending(*, seconds: float = 10) -> int:
    """Work through the owed rows for up to this long. Returns how many were done."""
    done, deadline = 0, time.monotonic() + seconds
    # Looking first keeps an idle site from taking SQLite's write lock every second.
    while PendingRecount.objects.exists() and time.monotonic() < deadline and (count := _settle_batch()):
        done += count
    return done


@transaction.atomic
def _settle_batch() -> int:
    owed = list(PendingRecount.objects.select_for_update(skip_locked=True).order_by("id")[:BATCH])
    if people := [row for row in owed if row.person_id]:
        # On its own, since adding rows for some questions while holding others could deadlock.
        owed = people
        voted_on = Vote.objects.filter(person_id__in={row.person_id for row in people})
        ids = voted_on.values_list("question_id", flat=True).distinct()
        PendingRecount.objects.bulk_create((PendingRecount(question_id=pk) for pk in ids), batch_size=BATCH)
    else:
        recount_questions({row.question_id for row in owed if row.question_id})
    PendingRecount.objects.filter(pk__in=[row.pk for row in owed]).delete()
    return len(owed)


@transaction.atomic
def recount_questions(question_ids: Collection[int]) -> None:
    """Recount these questions from their votes."""
    if not question_ids:
        return
    # Locked in one order, and before the votes are read: whoever writes last has read last.
    questions = list(
        Question.objects.filter(pk__in=question_ids).order_by("id").select_for_update(no_key=True)
    )
    ballots = status.ballots(question_ids)
    changed, recounted, key_changed = {}, [], False
    for question in questions:
        counted = status.counted(ballots[question.pk])
        counted_ids = {vote.id for vote in counted}
        recounted += [
            (not vote.was_counted, vote.id)
            for vote in ballots[question.pk]
            if vote.was_counted != (vote.id in counted_ids)
        ]
        trusted = [vote.answer for vote in counted if vote.trust == Vote.Trust.AT_ONCE]
        derived = status.derive_from_votes(question, [vote.answer for vote in counted], trusted)
        if any(getattr(question, name) != value for name, value in derived.items()):
            changed[question.pk] = derived
            key_changed |= derived["answer"] != question.answer
    if changed:
        update_rows(Question, list(derived), [(*values.values(), pk) for pk, values in changed.items()])
    update_rows(Vote, ["counted"], recounted)
    caching.invalidate(caching_queries.CORPUS, *([caching_queries.KEY] if key_changed else []))
