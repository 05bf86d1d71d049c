"""A cache that is safe to use with text that a visitor has chosen."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

MAX_CACHED_LENGTH = 40


def cache_short_texts(function: Callable[[str], Result], maxsize: int = 256) -> Callable[[str], Result]:
    """Wrap the function in an LRU cache that skips long texts, so that its size in bytes is bounded."""
    cached = lru_cache(maxsize)(function)

    @wraps(function)
    def wrapper(text: str) -> Result:
        return cached(text) if len(text) <= MAX_CACHED_LENGTH else function(text)

    return wrapper
