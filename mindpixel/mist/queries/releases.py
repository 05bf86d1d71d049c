"""Reading releases, which are frozen copies of the practice pool, and drawing items from them."""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from mindpixel.core.batteries import Mindpixel, compute_checksum, draw_seeded
from mindpixel.core.errors import Conflict
from mindpixel.core.text import clean_line, fingerprint
from mindpixel.corpus.queries.questions import ids_by_fingerprint
from mindpixel.corpus.rules import starter
from mindpixel.corpus.rules.redaction import PLACEHOLDER_PREFIX, is_redacted
from mindpixel.mist.models import Release, ReleaseItem

# The fields of `Mindpixel` that a release stores, in order. The last one, `question_id`, is left out.
ITEM_FIELDS = ("text", "answer", "topic", "language", "basis")


class SeededDraw(NamedTuple):
    """The items of a battery from a release, and whether a redaction made them differ from other sites'."""

    items: list[Mindpixel]
    departs_from_seed: bool


def list_releases() -> list[Release]:
    """Return the releases, oldest first.

    The built-in release is stored only when it is first used. Until then it is listed last, unsaved.
    """
    releases = list(Release.objects.order_by("created_at"))
    if not any(release.name == starter.RELEASE for release in releases):
        items = starter.load_mindpixels()
        releases.append(Release(name=starter.RELEASE, checksum=compute_checksum(items), size=len(items)))
    return releases


def find_release(name: str) -> Release | None:
    """Return the stored release of this name, if there is one."""
    return Release.objects.filter(name=clean_line(name)).first()


def iterate_release_items(release: Release) -> Iterator[Mindpixel]:
    """Return all the items of a stored release, in their stored order, unless any was redacted."""
    if release.redacted:
        raise Conflict(
            f"The release {release.name} has redacted questions, so it no longer matches its checksum. "
            "Cut a new release, and save that."
        )
    rows = release.items.order_by("position").values_list(*ITEM_FIELDS)
    return (Mindpixel(*row) for row in rows.iterator())


def draw_release_items(release: Release, *, seed: int, size: int, **filters: Any) -> SeededDraw:
    """Return the items that this seed gives on any site, half yes and half no.

    If one of those is redacted, the seed draws from the rest of the release instead. `filters` are lookups
    on `ReleaseItem`, such as `language="en"`.
    """
    sides = _load_positions(release.name, release.checksum, **filters)
    items = _read_items(release, draw_seeded(*sides, size=size, seed=seed))
    if not any(is_redacted(item.text) for item in items):
        return SeededDraw(items, departs_from_seed=False)
    redacted = set(
        release.items.filter(text__startswith=PLACEHOLDER_PREFIX).values_list("position", flat=True)
    )
    yes, no = ([position for position in side if position not in redacted] for side in sides)
    return SeededDraw(
        _read_items(release, draw_seeded(yes, no, size=size, seed=seed)), departs_from_seed=True
    )


def _read_items(release: Release, positions: list[int]) -> list[Mindpixel]:
    rows = release.items.filter(position__in=positions).values_list("position", *ITEM_FIELDS)
    items_by_position = {position: Mindpixel(*fields) for position, *fields in rows}
    return _add_question_ids([items_by_position[position] for position in positions])


def _add_question_ids(items: list[Mindpixel]) -> list[Mindpixel]:
    """Look up each item's id on this site. A release stores none, because it belongs to no one site."""
    fingerprints = [fingerprint(item.text) for item in items]
    ids = ids_by_fingerprint(fingerprints)
    return [item._replace(question_id=ids.get(key)) for item, key in zip(items, fingerprints, strict=True)]


@lru_cache(maxsize=32)
def _load_positions(name: str, release_checksum: str, **filters: Any) -> tuple[Sequence[int], Sequence[int]]:
    """Return the positions of the yes items and of the no items. The checksum is only a key for the cache."""
    items = ReleaseItem.objects.filter(release=name, **filters)
    positions = items.order_by("position").values_list("position", flat=True)
    yes_positions = array("i", positions.filter(answer=True).iterator())
    no_positions = array("i", positions.filter(answer=False).iterator())
    return yes_positions, no_positions
