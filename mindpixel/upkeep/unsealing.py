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
from mindpixel.db.bulk import chunks, update_rows
from mindpixel.mist.models import BATTERY_LIFETIME, Battery
from mindpixel.mist.queries.batteries import list_question_ids

BATTERIES_PER_TRANSACTION = 5


def unseal() -> None:
    """Move the sealed contributions that are old or much used into the practice pool.

    This takes two steps, so that no open battery holds a question whose answer has become public. A question
    is first kept out of new batteries, and is unsealed once the batteries that were open have expired.
    """
    while Battery.objects.filter(exposure_owed=True).exists():
        if not _add_exposure_of_some_batteries():
            break
    now = timezone.now()
    _schedule_unsealing(now)
    _unseal_due_questions(now)


def _sealed_contributions() -> QuerySet[Question]:
    return Question.objects.filter(pool=Pool.SEALED, source=None)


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
    is_old = Q(created_at__lt=now - timedelta(days=settings.SEALED_DAYS))
    is_much_used = Q(exposure__gte=settings.SEALED_EXPOSURE)
    questions = _sealed_contributions().filter(is_old | is_much_used, unseal_at=None)
    if not questions.exists():
        return
    open_batteries = Battery.objects.filter(pool=Pool.SEALED, result=None)
    last_drawn_at = open_batteries.aggregate(latest=Max("created_at"))["latest"]
    questions.update(unseal_at=last_drawn_at + BATTERY_LIFETIME if last_drawn_at else now)
    caching.invalidate(KEY)


def _unseal_due_questions(now: datetime) -> None:
    due = _sealed_contributions().filter(unseal_at__lte=now).order_by("pk")
    for ids in chunks(list(due.values_list("pk", flat=True))):
        with transaction.atomic():
            Question.objects.filter(pk__in=ids).update(pool=Pool.PRACTICE, unseal_at=None)
            recount_questions(ids)
            caching.invalidate(KEY)
