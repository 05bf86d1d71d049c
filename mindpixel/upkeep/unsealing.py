"""Moving contributed questions out of the sealed pool once they are old or much used."""

from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from mindpixel.corpus.actions import caching
from mindpixel.corpus.actions.settling import recount_questions
from mindpixel.corpus.models import Pool, Question
from mindpixel.corpus.queries import caching as caching_queries
from mindpixel.db.bulk import chunks, update_rows
from mindpixel.mist.models import LIFETIME, Battery
from mindpixel.mist.queries import batteries as batteries_queries

BATTERIES_AT_ONCE = 5


def unseal() -> None:
    """In two steps, so that no open battery holds a question whose answer has become public."""
    while Battery.objects.filter(exposure_owed=True).exists() and _count_exposure():
        pass
    now = timezone.now()
    sealed = Question.objects.filter(pool=Pool.SEALED, source=None)
    worn = Q(created_at__lt=now - timedelta(days=settings.SEALED_DAYS)) | Q(
        exposure__gte=settings.SEALED_EXPOSURE
    )
    if (retiring := sealed.filter(worn, unseal_at=None)).exists():
        latest = Battery.objects.filter(pool=Pool.SEALED, result=None).aggregate(at=Max("created_at"))["at"]
        retiring.update(unseal_at=latest + LIFETIME if latest else now)
        caching.invalidate(caching_queries.KEY)
    for ids in chunks(list(sealed.filter(unseal_at__lte=now).order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            Question.objects.filter(pk__in=ids).update(pool=Pool.PRACTICE, unseal_at=None)
            recount_questions(ids)
            caching.invalidate(caching_queries.KEY)


@transaction.atomic
def _count_exposure() -> int:
    batteries = list(
        Battery.objects.filter(exposure_owed=True).select_for_update(skip_locked=True, no_key=True)[
            :BATTERIES_AT_ONCE
        ]
    )
    drawn = Counter(pk for battery in batteries for pk in batteries_queries.question_ids(battery))
    questions = Question.objects.filter(pk__in=drawn).order_by("pk").select_for_update(no_key=True)
    update_rows(
        Question, ["exposure"], [(n + drawn[pk], pk) for pk, n in questions.values_list("pk", "exposure")]
    )
    return Battery.objects.filter(pk__in=[battery.pk for battery in batteries]).update(exposure_owed=False)
