"""Caching values that are too costly to compute in a request, and marking them as stale."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from mindpixel.corpus.models import CachedValue
from mindpixel.corpus.queries.caching import CORPUS, STATISTICS, get_version
from mindpixel.corpus.queries.statistics import compute_statistics


@dataclass(frozen=True)
class CachedComputation:
    """A value that the worker builds again whenever the version that it follows has changed.

    After each rebuild it waits for a multiple of the time taken, so a large site spends little time on it.
    """

    name: str
    build: Callable[[], Any]
    follows: str = CORPUS
    wait_factor: int = 10
    min_wait: timedelta = timedelta()
    max_wait: timedelta = timedelta(days=1)

    def rebuild(self) -> Any:
        """Build the value now, store it and return it."""
        started, version = timezone.now(), get_version(self.follows)
        value = self.build()
        ended = timezone.now()
        wait = min(max(self.wait_factor * (ended - started), self.min_wait), self.max_wait)
        _store(CachedValue(name=self.name, value=value, version=version, next_rebuild_at=ended + wait))
        return value

    def rebuild_if_stale(self) -> None:
        """Rebuild the value if it is missing, or if it is stale and its wait is over."""
        stored = CachedValue.objects.filter(name=self.name).defer("value").first()
        if stored is None or (
            stored.version != get_version(self.follows) and stored.next_rebuild_at <= timezone.now()
        ):
            self.rebuild()


def invalidate(*names: str) -> None:
    """Give each name a new version, which makes whatever follows it stale."""
    for name in names:
        _store(CachedValue(name=name, version=secrets.token_hex(8)))


def _store(cached: CachedValue) -> None:
    CachedValue.objects.bulk_create(
        [cached],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["value", "version", "next_rebuild_at"],
    )


CACHED_STATISTICS = CachedComputation(STATISTICS, compute_statistics)
