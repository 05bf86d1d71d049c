"""Choosing the words to keep statistics on."""

import heapq
from collections import Counter
from collections.abc import Iterable

from mindpixel.lexicon.words import MAX_WORD, STOP_WORDS, singular

# Candidates tallied for each word kept. With this many, a word near the cut is hardly ever forgotten.
SPARE = 20


def choose_vocabulary(runs: Iterable[list[str]], size: int) -> tuple[list[str], int]:
    """At most `size` of the commonest words, without stop words and plurals; and the corpus's length."""
    tally: Counter[str] = Counter()
    length = 0
    for run in runs:
        length += len(run)
        tally.update(word for word in run if word not in STOP_WORDS and len(word) <= MAX_WORD)
        if len(tally) > size * SPARE:
            tally = Counter({word: tally[word] for word in _commonest(tally, size * SPARE // 2)})
    common = _commonest(tally, size)
    known = set(common)
    return [word for word in common if singular(word, known) == word], length


def _commonest(tally: Counter[str], size: int) -> list[str]:
    return heapq.nsmallest(size, tally, key=lambda word: (-tally[word], word))
