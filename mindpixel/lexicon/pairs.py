"""Counting how often words stand near each other, in bounded memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mindpixel.lexicon.words import singular

BATCH = 500_000
_OTHER = -1


@dataclass(frozen=True)
class Pairs:
    # Upper triangular: a pair is filed under its lower id.
    table: sparse.csr_array
    # How many pairs each word is in. Exact even when the table is not.
    totals: NDArray[np.int64]
    pruned: bool


def count_pairs(runs: Iterable[list[str]], words: Sequence[str], *, window: int, limit: int) -> Pairs:
    """Pairs at most `window` words apart in a passage. Beyond `limit` different ones, the rarest go."""
    size = len(words)
    table = sparse.csr_array((size, size), dtype=np.uint32)
    totals, pruned = np.zeros(size, np.int64), False
    for ids in _batches(runs, words, window):
        low, high = _near(ids, window)
        totals += np.bincount(low, minlength=size) + np.bincount(high, minlength=size)
        table += sparse.csr_array((np.ones(len(low), np.uint32), (low, high)), shape=table.shape)
        if table.nnz > limit:
            rarest = np.partition(table.data, table.nnz - limit - 1)[table.nnz - limit - 1]
            table.data[table.data <= rarest] = 0
            table.eliminate_zeros()
            pruned = True
    table.sort_indices()
    return Pairs(table, totals, pruned)


def _batches(runs: Iterable[list[str]], words: Sequence[str], window: int) -> Iterator[NDArray[np.int32]]:
    """Word ids. Each batch starts with the last `window` of the one before, so no pair is lost."""
    index = {word: number for number, word in enumerate(words)}
    gap = [_OTHER] * window
    ids = gap.copy()
    for run in runs:
        ids += (
            [index.get(word if word in index else singular(word, index), _OTHER) for word in run]
            if run
            else gap
        )
        if len(ids) >= BATCH:
            yield np.array(ids, np.int32)
            ids = ids[-window:]
    yield np.array(ids, np.int32)


def _near(ids: NDArray[np.int32], window: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    places = window + np.flatnonzero(ids[window:] != _OTHER)
    later = np.tile(ids[places], window)
    earlier = np.concatenate([ids[places - distance] for distance in range(1, window + 1)])
    kept = earlier != _OTHER
    later, earlier = later[kept], earlier[kept]
    return np.minimum(earlier, later), np.maximum(earlier, later)
