"""Reading cached values, and the versions that say when they are stale."""

from typing import Any

from mindpixel.corpus.models import CachedValue
from mindpixel.db import sql

STATISTICS = "statistics"
CORPUS = "corpus"  # changes with any question or vote

KEY = "key"  # changes with what a battery may hold


def get_version(name: str) -> str:
    return "".join(row[0] for row in sql.rows("SELECT version FROM corpus_figure WHERE name = %s", [name]))


def get_value(name: str) -> Any:
    """Return a cached value, or None if it has never been built."""
    return CachedValue.objects.filter(name=name).values_list("value", flat=True).first()
