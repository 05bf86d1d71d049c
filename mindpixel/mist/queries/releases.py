"""Frozen copies of the practice pool: making them, and drawing from them."""

import re
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from django.db import IntegrityError, transaction

from mindpixel.core import batteries
from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import Conflict, Refusal
from mindpixel.core.text import clean_line, fingerprint
from mindpixel.corpus.models import Pool, Status
from mindpixel.corpus.queries.questions import battery_questions, ids_by_fingerprint
from mindpixel.corpus.rules import starter
from mindpixel.db.bulk import insert_rows
from mindpixel.mist.models import Release, ReleaseItem
from mindpixel.mist.queries import pools

FIELDS = ("text", "answer", "topic", "language", "basis")
_NAME = re.compile(r"(?!starter-)[a-z0-9][a-z0-9._-]{0,59}")


def cut_release(name: str, *, voted_only: bool = False) -> Release:
    questions = battery_questions().filter(pool=Pool.PRACTICE)
    return create_release(
        name, pools.freeze(questions.filter(status=Status.SETTLED) if voted_only else questions)
    )


def create_release(name: str, items: Iterable[Mindpixel]) -> Release:
    if not _NAME.fullmatch(name):
        raise Refusal(
            "A release's name has up to 60 lower-case letters, digits, dots and hyphens, "
            "and does not start with 'starter-'."
        )
    try:
        return _create(name, items)
    except IntegrityError:
        raise Conflict(
            f"The release {name} exists, and a release never changes. Choose a new name."
        ) from None


def list_releases() -> list[Release]:
    get_release(starter.RELEASE)
    return list(Release.objects.order_by("created_at"))


def get_release(name: str) -> Release:
    """The built-in release is stored when it is first asked for."""
    if release := Release.objects.filter(name=clean_line(name)).first():
        return release
    if name != starter.RELEASE:
        raise Refusal(f"There is no release of that name. Try {starter.RELEASE}.", code="unknown_release")
    with suppress(IntegrityError):
        _create(name, starter.load_mindpixels())
    return Release.objects.get(name=name)


def release_items(release: Release) -> Iterator[Mindpixel]:
    return (Mindpixel(*row) for row in release.items.order_by("position").values_list(*FIELDS).iterator())


def draw_items(*, release: str, seed: int, language: str, topic: str, size: int) -> list[Mindpixel]:
    found = get_release(release)
    positions = batteries.draw_seeded(
        *_sides(found.name, found.checksum, language, topic), size=size, seed=seed
    )
    rows = {
        row[0]: row[1:] for row in found.items.filter(position__in=positions).values_list("position", *FIELDS)
    }
    # A release belongs to no one site, so this site's ids are looked up.
    keys = {position: fingerprint(row[0]) for position, row in rows.items()}
    ids = ids_by_fingerprint(list(keys.values()))
    return [Mindpixel(*rows[at])._replace(question_id=ids.get(keys[at])) for at in positions]


@lru_cache(maxsize=32)
def _sides(name: str, checksum: str, language: str, topic: str) -> tuple["array[int]", "array[int]"]:
    """The positions of the yes items and of the no items. The checksum is only part of the cache's key."""
    items = ReleaseItem.objects.filter(release=name, language=language, **({"topic": topic} if topic else {}))
    positions = items.order_by("position").values_list("position", flat=True)
    return array("i", positions.filter(answer=True).iterator()), array(
        "i", positions.filter(answer=False).iterator()
    )


@transaction.atomic
def _create(name: str, items: Iterable[Mindpixel]) -> Release:
    ordered = sorted(items)
    if len({item.answer for item in ordered}) < 2:
        raise Refusal(
            "A release needs at least one question whose answer is yes, and one whose answer is no."
        )
    checksum = batteries.checksum(ordered)
    release = Release.objects.create(name=name, checksum=checksum, size=len(ordered))
    insert_rows(
        ReleaseItem,
        ("release_id", "position", *FIELDS),
        ((name, at, *item[:-1]) for at, item in enumerate(ordered)),
    )
    return release
