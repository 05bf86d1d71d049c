"""Reading cached values, and the versions that say when they are stale."""

from typing import Any

from mindpixel.corpus.models import CachedValue

# The name of the cached statistics.
STATISTICS = "statistics"
# The name of the version that changes with any question or vote.
CORPUS = "corpus"
# The name of the version that changes with what a battery may hold.
KEY = "key"


def get_version(name: str) -> str:
    """Return the current version of this name, or an empty string if it has never changed."""
    try:
        return CachedValue.objects.values_list("version", flat=True).get(name=name)
    except CachedValue.DoesNotExist:
        return ""


def get_value(name: str) -> Any:
    """Return a cached value, or None if it has never been built."""
    return CachedValue.objects.filter(name=name).values_list("value", flat=True).first()
