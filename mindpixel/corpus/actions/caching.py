"""Figures that are too costly to compute in a request, and the versions that mark them stale."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from mindpixel.corpus.models import CachedValue
from mindpixel.corpus.queries.caching import CORPUS, STATISTICS, get_version
from mindpixel.corpus.queries.statistics import (
    compute_statistics,
)


@dataclass(frozen=True)
class CachedComputation:
    """After a rebuild it rests for a multiple of the time taken, so a large site spends little on it."""

    name: str
    build: Callable[[], Any]
    follows: str = CORPUS
    rest_factor: int = 10
    least_rest: timedelta = timedelta()
    most_rest: timedelta = timedelta(days=1)

    def rebuild(self) -> Any:
        started, current = timezone.now(), get_version(self.follows)
        value = self.build()
        ended = timezone.now()
        rest = min(max(self.rest_factor * (ended - started), self.least_rest), self.most_rest)
        _store(CachedValue(name=self.name, value=value, version=current, next_rebuild_at=ended + rest))
        return value

    def rebuild_if_stale(self) -> None:
        stored = CachedValue.objects.filter(name=self.name).values_list("version", "next_rebuild_at").first()
        if stored is None or (stored[0] != get_version(self.follows) and stored[1] <= timezone.now()):
            self.rebuild()


def invalidate(*names: str) -> None:
    for name in names:
        _store(CachedValue(name=name, version=secrets.token_hex(8)))


def _store(figure: CachedValue) -> None:
    CachedValue.objects.bulk_create(
        [figure],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["value", "version", "next_rebuild_at"],
    )


CACHED_STATISTICS = CachedComputation(STATISTICS, compute_statistics)
