"""Caching by text that a visitor may have chosen."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

MAX_CACHED_LENGTH = 40


def cache_short_texts(function: Callable[[str], Result], maxsize: int = 256) -> Callable[[str], Result]:
    """Wrap the function in an LRU cache that long texts go past, so that its size in bytes is bounded."""
    cached = lru_cache(maxsize)(function)

    @wraps(function)
    def call(text: str) -> Result:
        return cached(text) if len(text) <= MAX_CACHED_LENGTH else function(text)

    return call
