"""Pooling a machine's batteries into its entry on the leaderboard."""

import hashlib

from django.db import transaction

from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.mist.models import MIN_ITEMS, Battery, Entry, Result

MARK = 8


def add_draw(battery: Battery) -> None:
    if entry := _lock(battery):
        _count_draw(entry, battery)
        entry.save()


def add_result(result: Result) -> None:
    if entry := _lock(result.battery):
        _count_result(entry, result)
        entry.save()


def rebuild_entries() -> None:
    counted = Battery.objects.filter(machine__isnull=False, retrial_of=None, language=DEFAULT_LANGUAGE)
    for machine_id, pool in list(counted.values_list("machine", "pool").distinct()):
        with transaction.atomic():
            stored, _ = Entry.objects.select_for_update().get_or_create(machine_id=machine_id, pool=pool)
            entry = Entry(pk=stored.pk, machine_id=machine_id, pool=pool)
            own = counted.filter(machine=machine_id, pool=pool)
            for battery in own.order_by("created_at").defer("items"):
                _count_draw(entry, battery)
            results = Result.objects.filter(battery__in=own).select_related("battery").order_by("created_at")
            for result in results.iterator(100):
                _count_result(entry, result)
            entry.save()


def _lock(battery: Battery) -> Entry | None:
    """Retrials stay out, as they follow a score. So do other languages, or entrants could pick their pool."""
    if not battery.machine_id or battery.retrial_of_id or battery.language != DEFAULT_LANGUAGE:
        return None
    return Entry.objects.select_for_update().get_or_create(machine_id=battery.machine_id, pool=battery.pool)[
        0
    ]


def _count_draw(entry: Entry, battery: Battery) -> None:
    if battery.sealed:
        entry.drawn += 1
        entry.open_until = battery.expires_at


def _count_result(entry: Entry, result: Result) -> None:
    """Only a question's first answer counts, so asking until a question comes again gains nothing."""
    answered = bytes(entry.answered)
    met = {answered[start : start + MARK] for start in range(0, len(answered), MARK)}
    marks = {hashlib.sha256(item.mindpixel.text.encode()).digest()[:MARK]: item for item in result.graded}
    new = {mark: item for mark, item in marks.items() if mark not in met}
    entry.answered = answered + b"".join(new)
    entry.items += len(new)
    entry.correct += sum(item.correct for item in new.values())
    entry.score_updates += bool(new) and entry.items >= MIN_ITEMS
    entry.graded += 1
    entry.latest = result
    if entry.open_until == result.battery.expires_at:
        entry.open_until = None
