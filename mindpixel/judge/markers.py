"""Profile a text by its markers: the words that suggest a human, such as those for feelings or the senses.

The profile only matches English words against lists. It knows nothing of negation or irony.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, pstdev

from mindpixel.judge import marker_words
from mindpixel.judge.inflection import Phrase
from mindpixel.judge.specificity import find_personal_spans
from mindpixel.lexicon.words import WORD_PATTERN

MARKERS = ("emotion", "senses", "creativity", "bias", "specificity")

# This replaces one character with one, so a position in the plain text is also right for the original.
_PLAIN_PUNCTUATION = str.maketrans("’‘ʼ`´‐‑_", "'''''-- ")
_SPACE_OR_HYPHEN = re.compile(r"\s+|-")
_SENTENCE_END = re.compile(r"[.!?…](?<![.!?…]{2})[.!?…]*+[\"'”’)\]*]*+(?:\s|$)|[。！？\n]")
_ABBREVIATION = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e)\.")


@dataclass(frozen=True)
class TextProfile:
    """What was counted in a text. Each marker's field holds its matches as they were written, in order."""

    words: int
    emotion: tuple[str, ...]
    senses: tuple[str, ...]
    creativity: tuple[str, ...]
    bias: tuple[str, ...]
    specificity: tuple[str, ...]
    # The standard deviation of the sentences' lengths, divided by their mean.
    sentence_variation: float | None
    # The share of concrete words among those that are listed as concrete or abstract.
    concreteness: float | None


class _PhraseFinder:
    """Finds the phrases of one word list in a text."""

    def __init__(self, phrases: frozenset[Phrase]) -> None:
        self._phrases = phrases
        # For each word that starts a phrase, the length of the longest such phrase.
        self._max_lengths = {phrase[0]: len(phrase) for phrase in sorted(phrases, key=len)}

    def find_spans(self, words: list[str], matches: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
        """Yield the start and end, in the text, of the longest phrase that begins at each word.

        `matches` has each word's position in the text. Phrases neither overlap nor reach across punctuation.
        """
        previous_end = 0
        for start, word in enumerate(words):
            if word not in self._max_lengths or start < previous_end:
                continue
            furthest_end = min(start + self._max_lengths[word], len(words))
            for end in range(furthest_end, start, -1):
                if tuple(words[start:end]) in self._phrases and _are_adjacent(matches[start:end]):
                    yield matches[start].start(), matches[end - 1].end()
                    previous_end = end
                    break


def _are_adjacent(matches: list[re.Match[str]]) -> bool:
    """Return whether only white space or a hyphen is between each word and the next."""
    return all(
        _SPACE_OR_HYPHEN.fullmatch(first.string, first.end(), second.start())
        for first, second in pairwise(matches)
    )


_FINDERS = {
    "emotion": _PhraseFinder(marker_words.EMOTION),
    "senses": _PhraseFinder(marker_words.SENSES),
    "creativity": _PhraseFinder(marker_words.CREATIVITY),
    "bias": _PhraseFinder(marker_words.BIAS),
    "concrete": _PhraseFinder(marker_words.CONCRETE),
    "abstract": _PhraseFinder(marker_words.ABSTRACT),
}


def profile_text(text: str) -> TextProfile:
    """Find the markers in a text, and measure its concreteness and how much its sentences vary in length."""
    plain_text = text.translate(_PLAIN_PUNCTUATION)
    matches = list(WORD_PATTERN.finditer(plain_text))
    words = [match[0].casefold().removesuffix("'s") for match in matches]
    spans = {name: list(finder.find_spans(words, matches)) for name, finder in _FINDERS.items()}
    spans["specificity"] = find_personal_spans(plain_text)
    concrete_count = len(spans["concrete"])
    listed_count = concrete_count + len(spans["abstract"])
    lengths = count_sentence_lengths(plain_text)
    return TextProfile(
        words=len(words),
        **{marker: tuple(text[start:end] for start, end in spans[marker]) for marker in MARKERS},
        sentence_variation=pstdev(lengths) / fmean(lengths) if len(lengths) > 1 else None,
        concreteness=concrete_count / listed_count if listed_count else None,
    )


def count_sentence_lengths(text: str) -> list[int]:
    """Return the number of words in each sentence.

    The end of a line also ends a sentence, because people who chat often leave out the full stop.
    """
    plain_text = _ABBREVIATION.sub(r"\1", text.translate(_PLAIN_PUNCTUATION))
    lengths = (len(WORD_PATTERN.findall(sentence)) for sentence in _SENTENCE_END.split(plain_text))
    return [length for length in lengths if length]
