"""PMI-IR (Turney 2001): words belong together when they stand near each other more often than by chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np

from mindpixel.lexicon.storage import Lexicon
from mindpixel.lexicon.words import split_words

_NEGATIONS = frozenset({"not", "never", "cannot"})


@dataclass(frozen=True)
class Association:
    """Of some pairs of words: their mean PMI, and how often in all they were seen and expected."""

    bits: float
    observed: int
    expected: float


def information(observed: Any, expected: Any) -> Any:
    """PMI in bits. Adding one to both counts keeps a single meeting of two rare words from ruling."""
    return np.log2((observed + 1) / (expected + 1))


def associate(lexicon: Lexicon, first: str, second: str) -> Association | None:
    """Between two words or phrases. None if either has no known word."""
    return _measure(lexicon, product(lexicon.ids(first), lexicon.ids(second)))


def synonyms(lexicon: Lexicon, word: str, choices: Sequence[str]) -> list[tuple[str, Association]]:
    """The choices that were ever seen near the word, best first."""
    measured = [(choice, associate(lexicon, word, choice)) for choice in choices]
    seen = [(choice, found) for choice, found in measured if found and found.observed]
    return sorted(seen, key=lambda entry: (-entry[1].bits, entry[0]))


def rate(lexicon: Lexicon, association: Association) -> int:
    """From 1 to 10: the tenth of the corpus's own pairs that this one ranks with."""
    if not association.observed:
        return 1
    return 1 + int(np.searchsorted(lexicon.arrays["deciles"], association.bits, side="right"))


def answer(lexicon: Lexicon, text: str) -> bool | None:
    """Yes if the question's words go together more like real text than like chance. None is no evidence."""
    found = _measure(lexicon, combinations(lexicon.ids(text), 2))
    # Never meeting is evidence only where chance alone would have brought a meeting.
    if found is None or (not found.observed and found.expected < 1):
        return None
    # A negation that opens a question does not reverse it: "Isn't snow white?"
    negations = sum(word in _NEGATIONS or word.endswith("n't") for word in split_words(text)[1:])
    return (found.bits > float(lexicon.arrays["threshold"][0])) != bool(negations % 2)


def _measure(lexicon: Lexicon, pairs: Iterable[tuple[int, int]]) -> Association | None:
    counts = [(lexicon.observed(*pair), lexicon.expected(*pair)) for pair in pairs]
    if not counts:
        return None
    observed, expected = np.array(counts).T
    return Association(
        float(information(observed, expected).mean()), int(observed.sum()), float(expected.sum())
    )
