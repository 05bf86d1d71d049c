import secrets
from collections import Counter
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.db.models import Q
from django.utils import timezone

from mindpixel.core import scoring
from mindpixel.core.batteries import Mindpixel
from mindpixel.core.text import clean_line
from mindpixel.corpus.models import Pool
from mindpixel.people.models import Person

LIFETIME = timedelta(days=7)
# What a machine must have answered before it has a score.
MIN_ITEMS = 200
MAX_NOTE_LENGTH = 300

# A battery's answers are stored as a string with one of these for each item.
YES, NO, SKIPPED, UNREADABLE = "y", "n", "-", "?"


def new_id() -> str:
    # Hexadecimal, so that an id never starts with a dash on a command line.
    return secrets.token_hex(12)


def new_battery_id() -> str:
    """It starts with its day, so that one that was swept can still be told from one that never was."""
    return f"{timezone.now():%y%m%d}{new_id()}"


class Machine(models.Model):
    """One version of a program under test. A baseline has no owner."""

    owner = models.ForeignKey(Person, models.PROTECT, null=True, related_name="machines")
    name = models.CharField(max_length=60)
    version = models.CharField(max_length=40)
    key_hash = models.CharField(max_length=64, unique=True, null=True, editable=False)
    key_hint = models.CharField(max_length=12, blank=True, help_text="The start of its key.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="machine_once", fields=["owner", "name", "version"]),
            models.UniqueConstraint(
                name="baseline_once", fields=["name", "version"], condition=Q(owner=None)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.version}" if self.owner_id else self.name


class Approval(models.Model):
    """An account's request for the sealed pool, and whether staff have granted it."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="approval")
    note = models.CharField(max_length=MAX_NOTE_LENGTH, blank=True, help_text="What they told the staff.")
    created_at = models.DateTimeField(default=timezone.now)
    approved_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"approval of {self.person_id}"


class TrialUsage(models.Model):
    """The sealed batteries that unapproved accounts have drawn. Deleting an account gives none back."""

    language = models.CharField(max_length=24, primary_key=True)
    batteries = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.batteries} in {self.language}"


class Entry(models.Model):
    """A machine's pooled score in one pool. Derived from its batteries; `recompute` rebuilds it."""

    machine = models.ForeignKey(Machine, models.CASCADE, related_name="entries", db_index=False)
    pool = models.CharField(max_length=10, choices=Pool)
    items = models.IntegerField(default=0)
    correct = models.IntegerField(default=0)
    answered = models.BinaryField(
        default=bytes, help_text="Eight bytes of hash for each question it has met."
    )
    drawn = models.IntegerField(default=0, help_text="Sealed batteries only.")
    score_updates = models.IntegerField(
        default=0, db_column="looks", help_text="Times that its score has changed."
    )
    graded = models.IntegerField(default=0)
    open_until = models.DateTimeField(null=True, help_text="When its open sealed battery expires.")
    latest = models.ForeignKey("Result", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_entry_each", fields=["machine", "pool"])]

    def __str__(self) -> str:
        return f"{self.correct} of {self.items}"


class Release(models.Model):
    name = models.CharField(primary_key=True, max_length=60)
    checksum = models.CharField(max_length=64)
    size = models.IntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def summary(self) -> str:
        return f"{self.name}: {self.size:,} questions, checksum {self.checksum}"


class ReleaseItem(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="items", db_index=False)
    position = models.IntegerField(help_text="In the order of the texts' code points.")
    text = models.CharField(max_length=300)
    answer = models.BooleanField()
    topic = models.CharField(max_length=40)
    language = models.CharField(max_length=24)
    basis = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(name="release_position", fields=["release", "position"])]

    def __str__(self) -> str:
        return self.text


class Battery(models.Model):
    """One row holds all the items with their key, so nothing that happens later can change it."""

    id = models.CharField(primary_key=True, max_length=30, default=new_battery_id)
    pool = models.CharField(max_length=10, choices=Pool)
    size = models.IntegerField()
    items = models.JSONField()
    checksum = models.CharField(max_length=64)
    language = models.CharField(max_length=24)
    topic = models.CharField(max_length=40, blank=True)
    release = models.CharField(max_length=60, blank=True)
    seed = models.BigIntegerField(null=True)
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="batteries")
    machine = models.ForeignKey(Machine, models.PROTECT, null=True, related_name="batteries")
    key_hash = models.CharField(
        max_length=64, null=True, editable=False, help_text="Of the machine's key that drew it."
    )
    by_hand = models.BooleanField(default=False, help_text="Taken on the site's pages, not through the API.")
    retrial_of = models.ForeignKey("Result", models.PROTECT, null=True, related_name="retrials")
    same_as = models.ForeignKey("Result", models.PROTECT, null=True, related_name="repeats")
    exposure_owed = models.BooleanField(
        default=False, help_text="Sealed, and not yet added to its questions."
    )
    draft = models.TextField(blank=True, help_text="The answers so far, when taken by hand.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "batteries"
        indexes = [
            models.Index(name="battery_exposure", fields=["created_at"], condition=Q(exposure_owed=True)),
            models.Index(name="battery_sealed", fields=["person", "created_at"], condition=Q(pool="sealed")),
        ]

    def __str__(self) -> str:
        return f"{self.pool} battery of {self.size}"

    @cached_property
    def mindpixels(self) -> list[Mindpixel]:
        return [Mindpixel(*item) for item in self.items]

    @property
    def expires_at(self) -> datetime:
        return self.created_at + LIFETIME

    @property
    def sealed(self) -> bool:
        return self.pool == Pool.SEALED

    @property
    def key_description(self) -> str:
        """Who gave the answers, such as "40 model-written (provisional), 10 voted"."""
        bases = Counter(
            item.basis + (" (provisional)" if item.provisional else "") for item in self.mindpixels
        )
        return ", ".join(f"{number} {basis}" for basis, number in bases.most_common())


class GradedItem(NamedTuple):
    position: int
    mindpixel: Mindpixel
    reading: str

    @property
    def answer(self) -> bool | None:
        return {YES: True, NO: False}.get(self.reading)

    @property
    def correct(self) -> bool:
        return self.answer == self.mindpixel.answer


class Result(models.Model):
    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    battery = models.OneToOneField(Battery, models.PROTECT, related_name="result")
    readings = models.TextField()
    size = models.IntegerField()
    correct = models.IntegerField()
    consistency = models.FloatField(null=True, help_text="On a retrial, the share answered as before.")
    reader_version = models.CharField(max_length=10)
    run = models.JSONField(null=True)
    in_baseline = models.BooleanField(
        default=False,
        db_column="first",
        help_text="A person's first test, if it was closed-book and long enough.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="result_people", fields=["created_at"], condition=Q(in_baseline=True))]

    def __str__(self) -> str:
        return f"{self.correct} of {self.size}"

    def get_absolute_url(self) -> str:
        return f"/results/{self.pk}/"

    @cached_property
    def graded(self) -> list[GradedItem]:
        pairs = zip(self.battery.mindpixels, self.readings, strict=True)
        return [GradedItem(position, *pair) for position, pair in enumerate(pairs, 1)]

    @property
    def taker(self) -> str:
        """Who took it, as far as they said."""
        if self.battery.by_hand:
            return "A person"
        if self.battery.machine:
            return str(self.battery.machine)
        named = (self.run or {}).get("model")
        return clean_line(named)[:60] if isinstance(named, str) and named.strip() else "A program"

    @property
    def scored(self) -> bool:
        """A sealed retrial shows no score: two scores on the same items would give away some of the key."""
        return not (self.battery.sealed and self.battery.retrial_of_id)

    @property
    def unanswered(self) -> int:
        return self.readings.count(SKIPPED)

    @property
    def unreadable(self) -> int:
        return self.readings.count(UNREADABLE)

    @property
    def wrong(self) -> int:
        return self.size - self.correct - self.unanswered - self.unreadable

    @property
    def score(self) -> float:
        return self.correct / self.size

    @property
    def interval(self) -> tuple[float, float]:
        return scoring.wilson(self.correct, self.size)

    @property
    def p_value(self) -> float:
        return scoring.p_value(self.correct, self.size)

    @property
    def above_chance(self) -> bool:
        return self.p_value <= scoring.TAIL

    @property
    def yes_rate(self) -> float | None:
        read = self.size - self.unanswered - self.unreadable
        return self.readings.count(YES) / read if read else None

    @property
    def provisional_share(self) -> float:
        return sum(item.provisional for item in self.battery.mindpixels) / self.size
