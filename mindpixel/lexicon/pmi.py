"""PMI-IR (Turney 2001): pick synonyms, give ratings and answer questions from the lexicon's counts.

PMI is pointwise mutual information. It is high for two words that are near each other more often than chance
would make them.
"""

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
    """How strongly the words in one or more pairs belong together."""

    # The mean PMI of the pairs.
    bits: float
    # How often the pairs are in the corpus, in total.
    observed: int
    # How often they would be there by chance, in total.
    expected: float


def compute_pmi(observed: Any, expected: Any) -> Any:
    """Return the PMI in bits, for counts or for arrays of counts.

    One is added to both counts, so that two rare words do not get a high score by being seen together once.
    """
    return np.log2((observed + 1) / (expected + 1))


def measure_association(lexicon: Lexicon, first: str, second: str) -> Association | None:
    """Return the association between two words or phrases, or None if either has no known word."""
    return _measure_pairs(lexicon, product(lexicon.find_word_ids(first), lexicon.find_word_ids(second)))


def rank_synonyms(lexicon: Lexicon, word: str, choices: Sequence[str]) -> list[tuple[str, Association]]:
    """Return the choices that were ever seen near the word, with the best synonym first."""
    seen_choices = []
    for choice in choices:
        association = measure_association(lexicon, word, choice)
        if association and association.observed:
            seen_choices.append((choice, association))
    return sorted(seen_choices, key=lambda entry: (-entry[1].bits, entry[0]))


def rate_association(lexicon: Lexicon, association: Association) -> int:
    """Return a rating from 1 to 10: the decile of this PMI among the corpus's own pairs."""
    if not association.observed:
        return 1
    return 1 + int(np.searchsorted(lexicon.arrays["deciles"], association.bits, side="right"))


def answer_question(lexicon: Lexicon, text: str) -> bool | None:
    """Answer a yes-or-no question, or return None if the corpus gives no evidence.

    The answer is yes if the PMI of the question's words is closer to that of real text than to chance.
    Each negation reverses it.
    """
    association = _measure_pairs(lexicon, combinations(lexicon.find_word_ids(text), 2))
    if association is None:
        return None
    # That words were never seen together is evidence only if chance alone would have put them together.
    if not association.observed and association.expected < 1:
        return None
    words_belong_together = association.bits > float(lexicon.arrays["threshold"][0])
    return not words_belong_together if _is_negated(text) else words_belong_together


def _is_negated(text: str) -> bool:
    # A negation that opens a question does not reverse it: "Isn't snow white?"
    negations = sum(word in _NEGATIONS or word.endswith("n't") for word in split_words(text)[1:])
    return negations % 2 == 1


def _measure_pairs(lexicon: Lexicon, id_pairs: Iterable[tuple[int, int]]) -> Association | None:
    counts = [(lexicon.observed_count(*pair), lexicon.expected_count(*pair)) for pair in id_pairs]
    if not counts:
        return None
    observed, expected = np.array(counts).T
    return Association(
        bits=float(compute_pmi(observed, expected).mean()),
        observed=int(observed.sum()),
        expected=float(expected.sum()),
    )
