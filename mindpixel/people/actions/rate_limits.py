"""Rate limits.

The counters are rows, because one upsert is atomic across every process and needs no Redis: a limit
that lived there would make requests wait when Redis freezes, and forget itself when it is flushed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest

from mindpixel.core.errors import TooMany
from mindpixel.db import sql
from mindpixel.people.models import Person, RateLimitCounter, normalize_username
from mindpixel.people.rules.addresses import client_address, hash_address
from mindpixel.people.rules.tokens import hash_secret

MINUTE, HOUR = 60, 3600


class Limit(NamedTuple):
    """So many in a period for each person or machine, and a ceiling for their address that fits a class."""

    what: str
    each: int
    address: int
    seconds: int


VOTES = Limit("votes", 120, 10_000, MINUTE)
QUESTIONS = Limit("new questions", 60, 3000, HOUR)
# In items, since a battery's row grows with its size. Every result needs a battery, so this bounds both.
ITEMS = Limit("battery items", 50_000, 200_000, HOUR)
SMALLEST_DRAW = 50
GRADINGS = Limit("gradings", 2000, 8000, HOUR)
ACCOUNT_CHANGES = Limit("account changes", 300, 600, HOUR)
INTERVIEWS = Limit("new interviews", 200, 300, HOUR)
ROOMS = Limit("new rooms", 30, 100, HOUR)
CODES = Limit("tries of a room's code", 200, 5000, HOUR)
PASSWORDS = Limit("password attempts", 10, 600, 15 * MINUTE)
# For one name from all addresses together. It is higher, so that one stranger cannot lock its owner out.
PASSWORDS_FOR_A_NAME = 100
# In milliseconds of processor time, since what a report or a download costs depends on how much it holds.
WORK = Limit("large requests", 60_000, 300_000, 15 * MINUTE)
# A request that takes less is not counted, which saves it a write.
SMALLEST_WORK = 100

_SPEND = """
    INSERT INTO people_allowance AS old ("key", used, resets_at) VALUES (%(key)s, %(cost)s, %(next)s)
    ON CONFLICT ("key") DO UPDATE SET
        used = CASE WHEN old.resets_at <= %(now)s THEN 0 ELSE old.used END + excluded.used,
        resets_at = CASE WHEN old.resets_at <= %(now)s THEN excluded.resets_at ELSE old.resets_at END
    RETURNING used, resets_at
"""


def spend(request: HttpRequest, limit: Limit, who: object, cost: int = 1) -> None:
    """`who` is a person or a machine. Someone with no row yet has only their address's ceiling.

    Their own allowance goes first, so that one person who is refused does not use up their classmates'.
    """
    for holder, allowed in _holders(request, limit, who).items():
        _spend(limit, holder, allowed, cost)


@contextmanager
def metered(request: HttpRequest, who: object) -> Iterator[None]:
    """Count the block's processor time against WORK, and refuse to start it once that is used up.

    The time is counted afterwards, so a first request always runs to its end, however much it holds.
    """
    if not settings.RATE_LIMITS:
        yield
        return
    allowances = {_key(WORK, holder): allowed for holder, allowed in _holders(request, WORK, who).items()}
    now = int(time.time())
    for counter in RateLimitCounter.objects.filter(key__in=allowances, resets_at__gt=now).order_by(
        "-resets_at"
    ):
        if counter.used >= allowances[counter.key]:
            raise _too_many(WORK, counter.resets_at - now)
    started = time.thread_time()
    try:
        yield
    finally:
        if (cost := round(1000 * (time.thread_time() - started))) >= SMALLEST_WORK:
            for key in allowances:
                _count(WORK, key, cost)


def spend_draw(request: HttpRequest, who: object, size: int | None) -> None:
    spend(request, ITEMS, who, max(size or 0, SMALLEST_DRAW))


def spend_password(request: HttpRequest, name: str) -> None:
    """Counted before the password is checked, so that guesses sent at once cannot slip through."""
    address, name = hash_address(client_address(request)), normalize_username(name)
    _spend(PASSWORDS, address, PASSWORDS.address)
    _spend(PASSWORDS, f"{address} {name}", PASSWORDS.each)
    _spend(PASSWORDS, f"name {name}", PASSWORDS_FOR_A_NAME)


def forgive_password(request: HttpRequest, name: str) -> None:
    holder = f"{hash_address(client_address(request))} {normalize_username(name)}"
    RateLimitCounter.objects.filter(key=_key(PASSWORDS, holder)).delete()


def _holders(request: HttpRequest, limit: Limit, who: object) -> dict[str, int]:
    """Who pays for the request, with the allowance of each. The address comes last."""
    holders = {}
    if pk := getattr(who, "pk", None):
        holders[f"{'person' if isinstance(who, Person) else 'machine'} {pk}"] = limit.each
    return holders | {hash_address(client_address(request)): limit.address}


def _key(limit: Limit, holder: str) -> str:
    return hash_secret(f"{settings.SECRET_KEY}:{limit.what}:{holder}")[:32]


def _spend(limit: Limit, holder: str, allowed: int, cost: int = 1) -> None:
    if not settings.RATE_LIMITS:
        return
    used, wait = _count(limit, _key(limit, holder), cost)
    if used > allowed:
        raise _too_many(limit, wait)


def _count(limit: Limit, key: str, cost: int) -> tuple[int, int]:
    """Add the cost to a counter. Returns its new total, and the seconds until it starts again."""
    now = int(time.time())
    ((used, resets_at),) = sql.rows(
        _SPEND, {"key": key, "cost": cost, "now": now, "next": now + limit.seconds}
    )
    return used, resets_at - now


def _too_many(limit: Limit, wait: int) -> TooMany:
    pause = f"{wait} seconds" if wait < 2 * MINUTE else f"{-(-wait // MINUTE)} minutes"
    return TooMany(
        f"That is too many {limit.what}. Try again in {pause}.", code="rate_limited", retry_after=wait
    )
