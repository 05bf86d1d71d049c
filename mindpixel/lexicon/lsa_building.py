"""From a corpus's passages to LSA's word vectors, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mindpixel.lexicon.words import STOP_WORDS, look_up

# A longer passage is cut, so that a book without blank lines is not one passage about everything.
PASSAGE_WORDS = 1000
# The decomposition's memory and time grow with both.
MAX_PASSAGES = 100_000
MAX_CELLS = 6_000_000

_NEGLIGIBLE = 1e-4


class Passages:
    """Word counts by passage. Past either limit every other one is dropped, which leaves an even sample."""

    def __init__(self, words: Sequence[str]) -> None:
        self.kept: list[NDArray[np.int32]] = []
        self.seen = 0
        self._index = {word: number for number, word in enumerate(words)}
        self._stride, self._cells = 1, 0

    def watch(self, runs: Iterable[list[str]]) -> Iterator[list[str]]:
        """Passes the runs on, so that one reading of the corpus serves pairs and passages."""
        pending: list[str] = []
        for run in runs:
            pending += run
            ready = len(pending) - len(pending) % PASSAGE_WORDS if run else len(pending)
            for start in range(0, ready, PASSAGE_WORDS):
                self._add(pending[start : start + PASSAGE_WORDS])
            del pending[:ready]
            yield run

    def counts(self) -> sparse.csr_array:
        """A row a passage, and a column a word."""
        cells = np.concatenate(self.kept)
        starts = np.cumsum([0, *map(len, self.kept)], dtype=np.int32)
        parts = cells[:, 1].astype(np.float32), cells[:, 0].copy(), starts
        return sparse.csr_array(parts, shape=(len(self.kept), len(self._index)))

    def _add(self, words: list[str]) -> None:
        self.seen += 1
        if (self.seen - 1) % self._stride:
            return
        tally = Counter(look_up(word, self._index) for word in words if word not in STOP_WORDS)
        del tally[None]
        self.kept.append(np.array(list(tally.items()), np.int32).reshape(-1, 2))
        self._cells += len(tally)
        if len(self.kept) > MAX_PASSAGES or self._cells > MAX_CELLS:
            self.kept, self._stride = self.kept[::2], 2 * self._stride
            self._cells = sum(map(len, self.kept))


def entropy_weights(counts: sparse.csr_array) -> NDArray[np.float64]:
    """1 for a word that keeps to one passage, down to 0 for one spread evenly over all."""
    passages, words = counts.shape
    shares = counts.data / np.bincount(counts.indices, counts.data, words)[counts.indices]
    entropy = -np.bincount(counts.indices, shares * np.log(shares), words)
    return (1 - entropy / np.log(max(passages, 2))).round(9)


def word_vectors(counts: sparse.csr_array, dimensions: int) -> NDArray[np.float16]:
    """A row a word: its place on each axis, times the strength of that axis."""
    # Loading scikit-learn takes a second.
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    weights = entropy_weights(counts)
    weighted = counts.copy()
    weighted.data = (np.log1p(counts.data) * weights[counts.indices]).astype(np.float32)
    if not weighted.data.any():
        return np.zeros((len(weights), 0), np.float16)
    # At unit length, long passages do not claim the dimensions.
    _, strengths, axes = randomized_svd(
        normalize(weighted), min(dimensions, *counts.shape), n_iter=5, random_state=0
    )
    vectors = (axes.T * strengths)[:, strengths > _NEGLIGIBLE * strengths[0]]
    # A word that carries no weight would otherwise point wherever rounding left it.
    vectors[np.bincount(weighted.indices, weighted.data, len(weights)) == 0] = 0
    # Half precision loses the digits of very small numbers, and only angles matter.
    return np.ascontiguousarray(vectors * 100, np.float16)


DIMENSIONS = 300
