"""Pooling a machine's batteries into its entry on the leaderboard."""

import hashlib
from collections.abc import Collection, Iterable

from django.db import transaction

from mindpixel.db.bulk import chunks
from mindpixel.mist.models import Battery, Entry, Result
from mindpixel.mist.rules.ranking import MIN_ITEMS, counts_for_entry

# `Entry.answered` holds this many bytes of hash for each question.
HASH_BYTES = 8
RESULTS_PER_FETCH = 100


def add_draw(battery: Battery) -> None:
    """Count a new battery in its machine's entry. Call it inside the transaction that saves the battery."""
    if counts_for_entry(battery):
        entry = _lock_entry(battery.machine_id, battery.pool)
        _count_draw(entry, battery)
        entry.save()


def add_result(result: Result) -> None:
    """Count a new result in its machine's entry. Call it inside the transaction that saves the result."""
    battery = result.battery
    if counts_for_entry(battery):
        entry = _lock_entry(battery.machine_id, battery.pool)
        _count_result(entry, result)
        entry.save()


def replace_text(battery_ids: Iterable[str | int], *, old_texts: Collection[str], new_text: str) -> None:
    """Let the entries know a question by its new text, in the transaction that changes these batteries."""
    machine_ids: set[int | None] = set()
    for ids in chunks(battery_ids):
        machine_ids.update(Battery.objects.filter(pk__in=ids).values_list("machine", flat=True))
    for entry in Entry.objects.filter(machine__in=machine_ids).order_by("pk").select_for_update():
        for text in old_texts:
            entry.answered = bytes(entry.answered).replace(_hash_text(text), _hash_text(new_text))
        entry.save(update_fields=["answered"])


def rebuild_entries() -> None:
    """Compute every entry again from its batteries and results, with one transaction for each entry."""
    machine_pools = Battery.objects.exclude(machine=None).values_list("machine", "pool").distinct()
    for machine_id, pool in machine_pools:
        batteries = Battery.objects.filter(machine=machine_id, pool=pool).defer("items")
        if any(counts_for_entry(battery) for battery in batteries):
            _rebuild_entry(machine_id, pool)


@transaction.atomic
def _rebuild_entry(machine_id: int, pool: str) -> None:
    stored_entry = _lock_entry(machine_id, pool)
    entry = Entry(pk=stored_entry.pk, machine_id=machine_id, pool=pool)
    batteries = Battery.objects.filter(machine=machine_id, pool=pool)
    for battery in batteries.order_by("created_at").defer("items"):
        if counts_for_entry(battery):
            _count_draw(entry, battery)
    results = Result.objects.filter(battery__in=batteries).select_related("battery").order_by("created_at")
    for result in results.iterator(RESULTS_PER_FETCH):
        if counts_for_entry(result.battery):
            _count_result(entry, result)
    entry.save()


def _lock_entry(machine_id: int | None, pool: str) -> Entry:
    entry, _ = Entry.objects.select_for_update().get_or_create(machine_id=machine_id, pool=pool)
    return entry


def _count_draw(entry: Entry, battery: Battery) -> None:
    if battery.sealed:
        entry.drawn += 1
        entry.open_until = battery.expires_at


def _count_result(entry: Entry, result: Result) -> None:
    """Add the answers to the questions that the machine meets for the first time.

    Only a question's first answer counts, so asking until a question comes again gains nothing.
    """
    answered = bytes(entry.answered)
    known_hashes = {answered[start : start + HASH_BYTES] for start in range(0, len(answered), HASH_BYTES)}
    items_by_hash = {_hash_text(item.mindpixel.text): item for item in result.graded}
    new_items = {digest: item for digest, item in items_by_hash.items() if digest not in known_hashes}
    entry.answered = answered + b"".join(new_items.keys())
    entry.items += len(new_items)
    entry.correct += sum(item.correct for item in new_items.values())
    if new_items and entry.items >= MIN_ITEMS:
        entry.score_updates += 1
    entry.graded += 1
    entry.latest = result
    if entry.open_until == result.battery.expires_at:
        entry.open_until = None


def _hash_text(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:HASH_BYTES]
