"""Count how often words are near each other, in a limited amount of memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mindpixel.lexicon.words import to_singular

WORDS_PER_BATCH = 500_000
# The id of a word that is not in the vocabulary. It takes up a position, but is in no pair.
_UNKNOWN = -1


@dataclass(frozen=True)
class PairCounts:
    """The result of `count_word_pairs`."""

    # A pair's row is its lower word id, and its column is the higher one.
    table: sparse.csr_array
    # How many pairs each word is in. These are exact even when the table was pruned.
    totals: NDArray[np.int64]
    # Whether rare pairs were dropped from the table.
    pruned: bool


def count_word_pairs(
    runs: Iterable[list[str]], vocabulary: Sequence[str], *, window: int, limit: int
) -> PairCounts:
    """Count the pairs of words that are at most `window` words apart in the same passage.

    Whenever there are more than `limit` different pairs, the rarest are dropped.
    """
    size = len(vocabulary)
    table = sparse.csr_array((size, size), dtype=np.uint32)
    totals = np.zeros(size, np.int64)
    pruned = False
    for batch in _batch_word_ids(runs, vocabulary, window):
        low_ids, high_ids = _find_pairs(batch, window)
        totals += np.bincount(low_ids, minlength=size) + np.bincount(high_ids, minlength=size)
        table += sparse.csr_array((np.ones(len(low_ids), np.uint32), (low_ids, high_ids)), shape=table.shape)
        if table.nnz > limit:
            _drop_rarest_pairs(table, limit)
            pruned = True
    table.sort_indices()
    return PairCounts(table, totals, pruned)


def _batch_word_ids(
    runs: Iterable[list[str]], vocabulary: Sequence[str], window: int
) -> Iterator[NDArray[np.int32]]:
    """Yield the words' ids in batches.

    Each batch starts with the last `window` ids of the one before, so that no pair is lost between them.
    """
    word_ids = {word: word_id for word_id, word in enumerate(vocabulary)}
    # No pair can reach across this many unknown words, so they separate passages.
    passage_break = [_UNKNOWN] * window
    batch = passage_break.copy()
    for run in runs:
        if run:
            # This is `find_word_id` written out, which saves a function call for every word of the corpus.
            batch += [
                word_ids.get(word if word in word_ids else to_singular(word, word_ids), _UNKNOWN)
                for word in run
            ]
        else:
            batch += passage_break
        if len(batch) >= WORDS_PER_BATCH:
            yield np.array(batch, np.int32)
            batch = batch[-window:]
    yield np.array(batch, np.int32)


def _find_pairs(batch: NDArray[np.int32], window: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Pair each known word with the known words in the window before it. Return the low and the high ids."""
    positions = window + np.flatnonzero(batch[window:] != _UNKNOWN)
    later = np.tile(batch[positions], window)
    earlier = np.concatenate([batch[positions - distance] for distance in range(1, window + 1)])
    both_known = earlier != _UNKNOWN
    later, earlier = later[both_known], earlier[both_known]
    return np.minimum(earlier, later), np.maximum(earlier, later)


def _drop_rarest_pairs(table: sparse.csr_array, limit: int) -> None:
    """Leave at most `limit` pairs in the table. Pairs with the same count are dropped together."""
    last_dropped = table.nnz - limit - 1
    highest_dropped_count = np.partition(table.data, last_dropped)[last_dropped]
    table.data[table.data <= highest_dropped_count] = 0
    table.eliminate_zeros()
