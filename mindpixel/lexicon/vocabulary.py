"""Choose the words that the lexicon keeps statistics on."""

import heapq
from collections import Counter
from collections.abc import Iterable

from mindpixel.lexicon.words import STOP_WORDS, to_singular

MAX_WORD_LENGTH = 40
# To limit memory, only this many words are counted for each place in the vocabulary. That is enough that a
# word which only just belongs in the vocabulary is hardly ever dropped along the way.
CANDIDATES_PER_WORD = 20


def choose_vocabulary(runs: Iterable[list[str]], size: int) -> tuple[list[str], int]:
    """Return at most `size` of the most common words, and the number of words in the corpus.

    Stop words are left out, and so is a plural whose singular is in the vocabulary.
    """
    max_candidates = size * CANDIDATES_PER_WORD
    counts: Counter[str] = Counter()
    corpus_length = 0
    for run in runs:
        corpus_length += len(run)
        counts.update(word for word in run if word not in STOP_WORDS and len(word) <= MAX_WORD_LENGTH)
        if len(counts) > max_candidates:
            counts = Counter({word: counts[word] for word in _most_common(counts, max_candidates // 2)})
    common_words = _most_common(counts, size)
    known_words = set(common_words)
    return [word for word in common_words if to_singular(word, known_words) == word], corpus_length


def _most_common(counts: Counter[str], size: int) -> list[str]:
    """Return the most common words. Unlike `Counter.most_common`, this breaks ties alphabetically."""
    return heapq.nsmallest(size, counts, key=lambda word: (-counts[word], word))
