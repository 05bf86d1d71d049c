"""Uniform draws from the live corpus.

`ORDER BY random()` reads the whole pool for each battery, and probing an indexed random key is biased.
So each process keeps the pool's ids in two arrays, and reloads them when the key has changed.
"""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from mindpixel.core.batteries import MIN_SEALED_SIZE, Mindpixel, require_enough
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.corpus.models import STARTER, Pool, Question, Status
from mindpixel.corpus.queries import caching as caching_queries
from mindpixel.corpus.queries.questions import battery_questions
from mindpixel.corpus.rules import starter
from mindpixel.db import sql
from mindpixel.db.arrays import as_number, to_array

COLUMNS = ("text", "answer", "topic", "language", "status", "source_id", "id")
MAX_CACHED = 64
# Up to this size a reload is cheap, and a new answer is drawn at once. A larger pool is reloaded
# at most every few minutes; what has left it meanwhile is caught when the drawn rows are read.
SMALL_POOL = 50_000
LARGE_POOL_SECONDS = 300


@dataclass(frozen=True)
class _Ids:
    yes: NDArray[np.int64]
    no: NDArray[np.int64]
    version: str
    loaded: float

    @property
    def large(self) -> bool:
        return len(self.yes) + len(self.no) > SMALL_POOL

    def usable(self, version: str) -> bool:
        return self.version == version or (self.large and time.monotonic() < self.loaded + LARGE_POOL_SECONDS)


_cache: dict[tuple[str, str, str], _Ids] = {}
_loading = threading.Lock()


def draw_items(*, pool: str, language: str, topic: str, size: int) -> list[Mindpixel]:
    """Half yes and half no, shuffled."""
    ids, dice = _ids(pool, language, topic), _dice()
    # A refusal is free. An exact size in it would tell the answer of each sealed question that came or went.
    step = MIN_SEALED_SIZE if pool == Pool.SEALED else 2
    while True:
        require_enough(size=size, yes=len(ids.yes), no=len(ids.no), step=step)
        chosen = np.concatenate([dice.choice(side, size // 2, replace=False) for side in (ids.yes, ids.no)])
        # Of what decides the pool, these are what can change.
        items = _freeze(
            sql.rows(
                f"""SELECT {", ".join(COLUMNS)} FROM corpus_question
                WHERE id IN ({sql.id_list(chosen.tolist())})
                AND pool = %s AND answer IS NOT NULL AND unseal_at IS NULL""",
                [str(pool)],
            )
        )
        if len(items) == size and 2 * sum(item.answer for item in items) == size:
            return shuffled(items)
        ids = _ids(pool, language, topic, reload=True)


def count_by_answer(*, pool: str, language: str) -> tuple[int, int]:
    """How many questions have the answer yes, and how many no."""
    ids = _ids(pool, language, "")
    return len(ids.yes), len(ids.no)


def shuffled(items: Sequence[Mindpixel]) -> list[Mindpixel]:
    return [items[at] for at in _dice().permutation(len(items)).tolist()]


def freeze(questions: QuerySet[Question]) -> list[Mindpixel]:
    return _freeze(questions.values_list(*COLUMNS).iterator())


def _dice() -> np.random.Generator:
    """Seeded anew each time, so that no battery says anything about another."""
    return np.random.default_rng(SECURE_RANDOM.getrandbits(128))


def _freeze(rows: Iterable[tuple[Any, ...]]) -> list[Mindpixel]:
    return [
        Mindpixel(text, bool(answer), topic, language, _basis(status, source), pk)
        for text, answer, topic, language, status, source, pk in rows
    ]


def _basis(status: str, source: str | None) -> str:
    if status == Status.SETTLED:
        return "voted"
    return starter.BASIS if source == STARTER else "imported"


def _questions(pool: str, language: str, topic: str) -> QuerySet[Question]:
    questions = battery_questions().filter(pool=pool, language=language)
    return questions.filter(topic=topic) if topic else questions


def _ids(pool: str, language: str, topic: str, *, reload: bool = False) -> _Ids:
    version = caching_queries.get_version(caching_queries.KEY)
    ids = _cache.get(key := (pool, language, topic))
    if ids and not reload and (ids.usable(version) or (ids.large and _loading.locked())):
        return ids
    with _loading:
        # Another thread may have loaded it during the wait.
        if (newer := _cache.get(key)) and newer is not ids and newer.version == version:
            return newer
        rows = _questions(pool, language, topic).annotate(signed=F("pk") * (2 * as_number("answer") - 1))
        signed = to_array(rows.values_list("signed"), np.int64).ravel()
        if len(_cache) >= MAX_CACHED:
            del _cache[min(_cache, key=lambda held: len(_cache[held].yes))]
        ids = _cache[key] = _Ids(signed[signed > 0], -signed[signed < 0], version, time.monotonic())
    return ids
