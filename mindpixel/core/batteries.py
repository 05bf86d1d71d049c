"""Batteries as plain data: drawing one from a seed, and naming a set of items."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mindpixel.core.errors import Conflict

MAX_SIZE = 1000
DEFAULT_SIZE = 50
MIN_SEALED_SIZE = 50


class Mindpixel(NamedTuple):
    """A question and its answer, frozen. Stored as a JSON array, so add fields at the end only."""

    text: str
    answer: bool
    topic: str
    language: str
    basis: str  # who gave the answer: "voted", "model-written" or "imported"
    question_id: int | None = None

    @property
    def provisional(self) -> bool:
        return self.basis != "voted"


def require_enough(*, size: int, yes: int, no: int, step: int = 2) -> None:
    """Refuse a size that the pool cannot fill, and name one that it can, rounded down to the step."""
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
    """Half from each side, shuffled. Published scores rest on this being the same in every version."""
    require_enough(size=size, yes=len(yes), no=len(no))
    drawn = _sample(yes, size // 2, f"yes:{seed}") + _sample(no, size // 2, f"no:{seed}")
    return _sample(drawn, size, f"order:{seed}")


def _sample(population: Sequence[int], count: int, seed: str) -> list[int]:
    """The first steps of a Fisher-Yates shuffle. Hashes roll the dice, as no library promises a sequence."""
    moved: dict[int, int] = {}
    taken = []
    for step in range(count):
        roll = int.from_bytes(hashlib.sha256(f"{seed}:{step}".encode()).digest())
        place = step + roll % (len(population) - step)
        taken.append(population[moved.get(place, place)])
        moved[place] = moved.get(step, step)
    return taken


def checksum(items: Iterable[Mindpixel], *, with_key: bool = True) -> str:
    """Equal for the same items in any order. A sealed key stays out, or guesses could be tested on it."""
    lines = sorted([item.text, item.answer] if with_key else [item.text] for item in items)
    return hashlib.sha256(json.dumps(lines, ensure_ascii=False, separators=(",", ":")).encode()).hexdigest()
