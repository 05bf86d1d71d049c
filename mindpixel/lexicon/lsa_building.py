"""Compute LSA's word vectors from the passages of a corpus, in a limited amount of memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mindpixel.lexicon.words import STOP_WORDS, find_word_id

LSA_DIMENSIONS = 300
# A longer passage is split, so that a book without blank lines is not one passage about everything.
MAX_PASSAGE_WORDS = 1000
# The memory and time of the decomposition grow with both of these. A cell is one word's count in one passage.
MAX_PASSAGES = 100_000
MAX_CELLS = 6_000_000

# A dimension is dropped unless its singular value is more than this share of the largest.
_MIN_RELATIVE_SINGULAR_VALUE = 1e-4
# Half precision loses the digits of very small numbers. Only angles matter, so the vectors are scaled up.
_VECTOR_SCALE = 100


class PassageCounter:
    """Counts the words of each passage.

    Whenever MAX_PASSAGES or MAX_CELLS is exceeded, every second passage is dropped. That leaves an evenly
    spaced sample of the corpus.
    """

    def __init__(self, vocabulary: Sequence[str]) -> None:
        # An array for each passage in the sample, whose rows are (word id, count).
        self.sampled: list[NDArray[np.int32]] = []
        # The number of passages that were read, including those that are not in the sample.
        self.total = 0
        self._word_ids = {word: word_id for word_id, word in enumerate(vocabulary)}
        self._sampling_step = 1
        self._cell_count = 0

    def count_and_yield(self, runs: Iterable[list[str]]) -> Iterator[list[str]]:
        """Count the runs of words and yield them unchanged, so that the same pass can also count pairs."""
        pending_words: list[str] = []
        for run in runs:
            pending_words += run
            ready = len(pending_words)
            if run:
                # The passage has not ended, so a part that is not yet full waits for more words.
                ready -= ready % MAX_PASSAGE_WORDS
            for start in range(0, ready, MAX_PASSAGE_WORDS):
                self._add_passage(pending_words[start : start + MAX_PASSAGE_WORDS])
            del pending_words[:ready]
            yield run

    def to_matrix(self) -> sparse.csr_array:
        """Return the counts, with a row for each sampled passage and a column for each word."""
        cells = np.concatenate(self.sampled)
        word_ids, counts = cells[:, 0].copy(), cells[:, 1].astype(np.float32)
        row_starts = np.cumsum([0, *map(len, self.sampled)], dtype=np.int32)
        shape = len(self.sampled), len(self._word_ids)
        return sparse.csr_array((counts, word_ids, row_starts), shape=shape)

    def _add_passage(self, words: list[str]) -> None:
        is_sampled = self.total % self._sampling_step == 0
        self.total += 1
        if not is_sampled:
            return
        counts = Counter(find_word_id(word, self._word_ids) for word in words if word not in STOP_WORDS)
        del counts[None]  # The words that are not in the vocabulary.
        self.sampled.append(np.array(list(counts.items()), np.int32).reshape(-1, 2))
        self._cell_count += len(counts)
        if len(self.sampled) > MAX_PASSAGES or self._cell_count > MAX_CELLS:
            self.sampled = self.sampled[::2]
            self._sampling_step *= 2
            self._cell_count = sum(map(len, self.sampled))


def compute_entropy_weights(counts: sparse.csr_array) -> NDArray[np.float64]:
    """Return each word's weight, from 1 if it is in one passage to 0 if it is spread evenly over all."""
    passage_count, word_count = counts.shape
    word_totals = np.bincount(counts.indices, counts.data, word_count)
    shares = counts.data / word_totals[counts.indices]
    entropy = -np.bincount(counts.indices, shares * np.log(shares), word_count)
    return (1 - entropy / np.log(max(passage_count, 2))).round(9)


def compute_word_vectors(counts: sparse.csr_array, dimensions: int) -> NDArray[np.float16]:
    """Return a row for each word: its entries in the singular vectors, times the singular values.

    `counts` comes from `PassageCounter.to_matrix`. A small corpus gives fewer dimensions than were asked for.
    """
    # Importing scikit-learn takes a second, so it waits until it is needed.
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    weights = compute_entropy_weights(counts)
    weighted = counts.copy()
    weighted.data = (np.log1p(counts.data) * weights[counts.indices]).astype(np.float32)
    if not weighted.data.any():
        return np.zeros((len(weights), 0), np.float16)
    # Each passage is scaled to length 1, so that long passages do not dominate the dimensions.
    _, singular_values, singular_vectors = randomized_svd(
        normalize(weighted), min(dimensions, *counts.shape), n_iter=5, random_state=0
    )
    useful_dimensions = singular_values > _MIN_RELATIVE_SINGULAR_VALUE * singular_values[0]
    vectors = (singular_vectors.T * singular_values)[:, useful_dimensions]
    # A word with no weight would otherwise get its direction from rounding errors.
    has_no_weight = np.bincount(weighted.indices, weighted.data, len(weights)) == 0
    vectors[has_no_weight] = 0
    return np.ascontiguousarray(vectors * _VECTOR_SCALE, np.float16)
