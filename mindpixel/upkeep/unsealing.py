"""Moving contributed questions out of the sealed pool once they are old or much used."""

from collections import Counter
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from mindpixel.corpus.actions import caching
from mindpixel.corpus.actions.settling import recount_questions
from mindpixel.corpus.models import Pool, Question
from mindpixel.corpus.queries.caching import KEY
from mindpixel.corpus.queries.questions import with_other_halves
from mindpixel.db.bulk import chunks, update_rows
from mindpixel.mist.models import BATTERY_LIFETIME, Battery
from mindpixel.mist.queries.batteries import list_question_ids

BATTERIES_PER_TRANSACTION = 5


def unseal() -> None:
    """Move the sealed contributions that are old or much used into the practice pool.

    This takes two steps, so that no open battery holds a question whose answer has become public. A question
    is first kept out of new batteries, and is unsealed once the batteries that were open have expired.
    The halves of a pair move together, when either is old or much used.
    """
    while Battery.objects.filter(exposure_owed=True).exists():
        if not _add_exposure_of_some_batteries():
            break
    now = timezone.now()
    _schedule_unsealing(now)
    _unseal_due_questions(now)


def _sealed_contributions() -> QuerySet[Question]:
    """Return the questions that may be unsealed. An import never is, so neither is its other half."""
    return Question.objects.filter(pool=Pool.SEALED, source=None, pair__source=None)


@transaction.atomic
def _add_exposure_of_some_batteries() -> int:
    """Add a few uncounted batteries to their questions' `exposure`, and return the number of batteries.

    Batteries that another transaction has locked are skipped.
    """
    uncounted = Battery.objects.filter(exposure_owed=True).select_for_update(skip_locked=True, no_key=True)
    batteries = list(uncounted[:BATTERIES_PER_TRANSACTION])
    times_drawn = Counter(pk for battery in batteries for pk in list_question_ids(battery))
    questions = Question.objects.filter(pk__in=times_drawn).order_by("pk").select_for_update(no_key=True)
    rows = [(exposure + times_drawn[pk], pk) for pk, exposure in questions.values_list("pk", "exposure")]
    update_rows(Question, ["exposure"], rows)
    return Battery.objects.filter(pk__in=[battery.pk for battery in batteries]).update(exposure_owed=False)


def _schedule_unsealing(now: datetime) -> None:
    """Set `unseal_at` on the old and much used questions, to the time when the last open battery expires."""
    cutoff, limit = now - timedelta(days=settings.SEALED_DAYS), settings.SEALED_EXPOSURE
    is_old = Q(created_at__lt=cutoff) | Q(pair__created_at__lt=cutoff)
    is_much_used = Q(exposure__gte=limit) | Q(pair__exposure__gte=limit)
    follows_other_half = Q(pair__unseal_at__isnull=False)
    questions = _sealed_contributions().filter(is_old | is_much_used | follows_other_half, unseal_at=None)
    if not questions.exists():
        return
    open_batteries = Battery.objects.filter(pool=Pool.SEALED, result=None)
    last_drawn_at = open_batteries.aggregate(latest=Max("created_at"))["latest"]
    questions.update(unseal_at=last_drawn_at + BATTERY_LIFETIME if last_drawn_at else now)
    caching.invalidate(KEY)


def _unseal_due_questions(now: datetime) -> None:
    other_half_is_due = Q(pair=None) | Q(pair__unseal_at__lte=now)
    due = _sealed_contributions().filter(other_half_is_due, unseal_at__lte=now).order_by("pk")
    for chunk in chunks(list(due.values_list("pk", flat=True))):
        with transaction.atomic():
            halves = Question.objects.filter(pk__in=with_other_halves(chunk)).order_by("pk")
            locked_ids = list(halves.select_for_update(no_key=True).values_list("pk", flat=True))
            # One of them may have been linked or reworded since the list was read.
            rows = due.filter(Q(pair=None) | Q(pair__in=locked_ids), pk__in=locked_ids)
            ids = list(rows.values_list("pk", flat=True))
            Question.objects.filter(pk__in=ids).update(pool=Pool.PRACTICE, unseal_at=None)
            recount_questions(ids)
            caching.invalidate(KEY)
