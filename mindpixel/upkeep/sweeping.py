"""Deleting what anonymous traffic leaves behind."""

import time
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from mindpixel.corpus.models import Flag, Pool, Question, Vote
from mindpixel.db.bulk import chunks
from mindpixel.interview.models import Interview, Judgment, Step
from mindpixel.mist.models import LIFETIME, Battery
from mindpixel.people.models import Person, RateLimitCounter
from mindpixel.rooms.models import Room, Seat

# Room for a request that began before the battery expired.
GRACE = timedelta(hours=1)
# A teacher may prepare a whole term's rooms.
EMPTY_ROOM_LIFETIME = timedelta(days=180)


def sweep() -> None:
    now = timezone.now()
    long_ago = now - LIFETIME - GRACE
    # A sealed battery stays: it is the record behind a completion rate, and its one retrial.
    _delete(Battery.objects.filter(pool=Pool.PRACTICE, result=None, created_at__lt=long_ago))
    unused = ~Exists(Seat.objects.filter(room=OuterRef("pk")))
    _delete(Room.objects.filter(unused, host__username=None, created_at__lt=now - EMPTY_ROOM_LIFETIME))
    # A person can resume for as long as they like, once they have written something.
    unwritten = ~Exists(Step.objects.filter(interview=OuterRef("pk")).exclude(answer=""))
    abandoned = Q(person=None, finished_at=None)
    _delete(Interview.objects.filter(abandoned | unwritten, created_at__lt=long_ago))
    traces = (
        Vote.objects.filter(person=OuterRef("pk")),
        Question.objects.filter(author=OuterRef("pk")),
        Battery.objects.filter(person=OuterRef("pk")),
        Flag.objects.filter(person=OuterRef("pk"), reviewed=False),
        Room.objects.filter(host=OuterRef("pk")),
        Seat.objects.filter(person=OuterRef("pk")),
        Interview.objects.filter(person=OuterRef("pk")),
        Judgment.objects.filter(judge=OuterRef("pk")),
    )
    idle = Person.objects.filter(
        Q(*(~Exists(trace) for trace in traces)), username=None, created_at__lt=long_ago
    )
    # The moderation log names those whom it banned, and moderators who have since deleted themselves.
    _delete(idle.filter(guest_key__isnull=False, bans=None))
    _delete(Session.objects.filter(expire_date__lt=now))
    _delete(RateLimitCounter.objects.filter(resets_at__lt=time.time()))


def _delete(rows: "QuerySet[models.Model]") -> None:
    """In short transactions, each of which checks again that its rows are still unwanted."""
    for keys in chunks(list(rows.values_list("pk", flat=True))):
        with transaction.atomic():
            list(rows.model._default_manager.filter(pk__in=keys).select_for_update().values_list("pk"))
            rows.filter(pk__in=keys).delete()
