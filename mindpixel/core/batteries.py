"""Batteries as plain data: their items, drawing one from a seed, and the checksum of a set of items."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mindpixel.core.errors import Conflict

MAX_SIZE = 1000
# The limit for a battery that holds the whole of a release.
MAX_WHOLE_SIZE = 20_000
MAX_PAIR_LENGTH = 100
DEFAULT_SIZE = 50
MIN_SEALED_SIZE = 50


class Mindpixel(NamedTuple):
    """A copy of a question and its answer, which later votes do not change.

    It is stored as a JSON array, so add new fields only at the end.
    """

    text: str
    answer: bool
    topic: str
    language: str
    basis: str  # who gave the answer: "voted", "model-written" or "imported"
    question_id: int | None = None
    pair: str = ""  # a name that it shares with its other half, if it has one

    @property
    def provisional(self) -> bool:
        """Return whether the answer comes from somewhere other than this site's votes."""
        return self.basis != "voted"


def require_enough_questions(*, size: int, yes: int, no: int, step: int = 2) -> None:
    """Raise `Conflict` if a pool with these numbers of yes and no questions cannot fill a balanced battery.

    The error names the largest size that the pool can fill, rounded down to a multiple of `step`.
    """
    largest = min(2 * min(yes, no), MAX_SIZE)
    if size > largest:
        max_size = largest - largest % step
        advice = f"Ask for at most {max_size}." if max_size else "Choose another pool, topic or language."
        raise Conflict(
            f"This pool has too few questions for a balanced battery of {size}. {advice}",
            code="pool_too_small",
            max_size=max_size,
        )


def draw_seeded(yes: Sequence[int], no: Sequence[int], *, size: int, seed: int) -> list[int]:
    """Draw half of a battery from `yes` and half from `no`, and return them shuffled.

    Published scores depend on a seed giving the same draw in every version, so never change the result.
    """
    require_enough_questions(size=size, yes=len(yes), no=len(no))
    drawn = _sample(yes, size // 2, f"yes:{seed}") + _sample(no, size // 2, f"no:{seed}")
    return _sample(drawn, size, f"order:{seed}")


def _sample(population: Sequence[int], count: int, seed: str) -> list[int]:
    """Return `count` members of the population, by the first steps of a Fisher-Yates shuffle.

    The random numbers come from hashes, because no library promises the same sequence in every version.
    """
    # Only the swapped positions are recorded, so that a large population need not be copied.
    swapped: dict[int, int] = {}
    sample = []
    for step in range(count):
        random_number = int.from_bytes(hashlib.sha256(f"{seed}:{step}".encode()).digest())
        index = step + random_number % (len(population) - step)
        sample.append(population[swapped.get(index, index)])
        swapped[index] = swapped.get(step, step)
    return sample


def compute_checksum(items: Iterable[Mindpixel], *, with_key: bool = True) -> str:
    """Return a checksum that is equal for the same items in any order.

    Pass `with_key=False` for sealed items. Otherwise guesses at their answers could be tested against the
    checksum.
    """
    lines = sorted([item.text, item.answer] if with_key else [item.text] for item in items)
    return hashlib.sha256(json.dumps(lines, ensure_ascii=False, separators=(",", ":")).encode()).hexdigest()
