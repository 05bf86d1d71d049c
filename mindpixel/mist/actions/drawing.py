"""Drawing batteries."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from mindpixel.core import batteries
from mindpixel.core.batteries import MIN_SEALED_SIZE, Mindpixel
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Conflict, Forbidden, Refusal, TooMany, Unauthenticated
from mindpixel.core.text import clean_language, clean_topic
from mindpixel.corpus.models import Pool
from mindpixel.db import sql
from mindpixel.mist.actions import approving, entries
from mindpixel.mist.models import Battery, Machine, Result
from mindpixel.mist.queries import approvals, pools, releases, results
from mindpixel.mist.queries import batteries as batteries_queries
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

QUOTA_PERIOD = timedelta(days=1)


def draw_battery(
    request: BatteryRequest,
    *,
    person: Person | None = None,
    machine: Machine | None = None,
    by_hand: bool = False,
) -> Battery:
    """Draw and save a battery for a person, a machine, or an anonymous caller."""
    request.validate()
    taker: dict[str, Any] = {
        "person": machine.owner if machine else person,
        "machine": machine,
        "key_hash": machine.key_hash if machine else None,
        "by_hand": by_hand,
    }
    if request.same_as:
        original = _get_result_to_repeat(request.same_as, request)
        return _again(original.battery, **taker, same_as=original)
    size, language = request.size or batteries.DEFAULT_SIZE, clean_language(request.language or "")
    if request.is_sealed:
        return _draw_sealed(**taker, size=size, language=language)
    topic = clean_topic(request.topic) if request.topic else ""
    release, seed = request.release or "", request.seed
    if release:
        seed = secrets.randbelow(10**9) if seed is None else seed
        items = releases.draw_items(release=release, seed=seed, language=language, topic=topic, size=size)
    else:
        items = pools.draw_items(pool=Pool.PRACTICE, language=language, topic=topic, size=size)
    return _save(
        items, **taker, pool=Pool.PRACTICE, language=language, topic=topic, release=release, seed=seed
    )


def _get_result_to_repeat(result_id: str, request: BatteryRequest) -> Result:
    original = results.get_result(result_id)
    if original.battery.sealed:
        raise Refusal("same_as must be a practice result: a sealed result's items are not shared.")
    other_size = request.size not in (None, original.size)
    other_language = request.language and clean_language(request.language) != original.battery.language
    if request.topic or request.release or request.seed is not None or other_size or other_language:
        raise Refusal(
            "same_as repeats a result's items, so leave out size, language, topic, release and seed."
        )
    return original


def draw_retrial(*, battery: Battery) -> Battery:
    """The same items in a new order, for the same taker. Whoever holds the battery's id is that taker."""
    result = batteries_queries.result_of(battery)
    if result is None:
        raise Conflict("Answer this battery before asking for a retrial.", code="not_graded")
    with transaction.atomic():
        if battery.sealed:
            Result.objects.select_for_update(no_key=True).get(pk=result.pk)
            if battery.retrial_of_id or result.retrials.exists():
                raise Conflict("A sealed battery allows one retrial.", code="retrial_used")
        return _again(
            battery,
            person=battery.person,
            machine=battery.machine,
            key_hash=battery.key_hash,
            by_hand=battery.by_hand,
            retrial_of=result,
        )


@transaction.atomic
def _draw_sealed(
    *, person: Person | None, machine: Machine | None, size: int, language: str, **fields: Any
) -> Battery:
    if person is None or not person.username:
        raise Unauthenticated("A sealed battery needs an account, or the key of one of its machines.")
    if person.banned:
        raise Forbidden("A moderator has closed the sealed pool to this account.")
    if size < MIN_SEALED_SIZE:
        raise Refusal(f"A sealed battery has at least {MIN_SEALED_SIZE} items.")
    # The lock makes one account's requests take turns, so the limits hold when they come at once.
    Person.objects.select_for_update(no_key=True).get(pk=person.pk)
    if machine and (waiting := batteries_queries.open_sealed_battery_id(machine)):
        raise Conflict(
            "This machine has a sealed battery open. Answer that one first.",
            code="battery_open",
            battery=waiting,
        )
    _check_quota(person)
    items = pools.draw_items(pool=Pool.SEALED, language=language, topic="", size=size)
    if not (approved := approvals.is_approved(person)):
        approving.spend_trial(language)
    battery = _save(
        items,
        person=person,
        machine=machine,
        pool=Pool.SEALED,
        language=language,
        # Otherwise free accounts could wear the pool out, and so have it published.
        exposure_owed=approved,
        **fields,
    )
    entries.add_draw(battery)
    return battery


def _check_quota(person: Person) -> None:
    now = timezone.now()
    recent = person.batteries.filter(pool=Pool.SEALED, retrial_of=None, created_at__gt=now - QUOTA_PERIOD)
    times = list(recent.order_by("-created_at").values_list("created_at", flat=True)[: settings.SEALED_QUOTA])
    if len(times) == settings.SEALED_QUOTA:
        raise TooMany(
            f"An account may draw {settings.SEALED_QUOTA} sealed batteries in 24 hours. "
            "Wait, or use the practice pool.",
            retry_after=int((times[-1] + QUOTA_PERIOD - now).total_seconds()) + 1,
        )


def _again(battery: Battery, **fields: Any) -> Battery:
    items = pools.shuffled(battery.mindpixels)
    while items == battery.mindpixels:
        items = pools.shuffled(items)
    kept = {name: getattr(battery, name) for name in ("pool", "language", "topic", "release", "seed")}
    return _save(items, **kept, **fields)


def _save(items: list[Mindpixel], *, person: Person | None, pool: str, **fields: Any) -> Battery:
    battery = Battery(
        items=items,
        size=len(items),
        checksum=batteries.checksum(items, with_key=pool == Pool.PRACTICE),
        person=get_or_create_guest(person) if person else None,
        pool=pool,
        **fields,
    )
    return sql.insert(battery)
