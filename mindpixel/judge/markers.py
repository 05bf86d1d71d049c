"""The rule-based profile of a text. It counts English words, and knows nothing of negation or irony."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, pstdev

from mindpixel.judge import marker_words
from mindpixel.judge.inflection import Phrase
from mindpixel.judge.specificity import personal_spans
from mindpixel.lexicon.words import WORD

MARKERS = ("emotion", "senses", "creativity", "bias", "specificity")

# One character for one, so that a place in the plain text is the same place in the text as written.
_PLAIN = str.maketrans("’‘ʼ`´‐‑_", "'''''-- ")
_JOINED = re.compile(r"\s+|-")
_SENTENCE_END = re.compile(r"[.!?…](?<![.!?…]{2})[.!?…]*+[\"'”’)\]*]*+(?:\s|$)|[。！？\n]")
_ABBREVIATION = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e)\.")


@dataclass(frozen=True)
class Profile:
    """Each marker holds its matches as they were written, in order."""

    words: int
    emotion: tuple[str, ...]
    senses: tuple[str, ...]
    creativity: tuple[str, ...]
    bias: tuple[str, ...]
    specificity: tuple[str, ...]
    # The standard deviation of the sentences' lengths over their mean.
    sentence_variation: float | None
    # The share of concrete words among the concrete and the abstract.
    concreteness: float | None


class _List:
    def __init__(self, phrases: frozenset[Phrase]) -> None:
        self.phrases = phrases
        self.longest = {phrase[0]: len(phrase) for phrase in sorted(phrases, key=len)}

    def find(self, words: list[str], places: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
        """The longest phrase at each word. Phrases neither overlap nor reach across punctuation."""
        free = 0
        for first, word in enumerate(words):
            if word not in self.longest or first < free:
                continue
            for end in range(min(first + self.longest[word], len(words)), first, -1):
                if tuple(words[first:end]) in self.phrases and all(
                    _JOINED.fullmatch(places[i].string, places[i - 1].end(), places[i].start())
                    for i in range(first + 1, end)
                ):
                    yield places[first].start(), places[end - 1].end()
                    free = end
                    break


_LISTS = {
    "emotion": _List(marker_words.EMOTION),
    "senses": _List(marker_words.SENSES),
    "creativity": _List(marker_words.CREATIVITY),
    "bias": _List(marker_words.BIAS),
    "concrete": _List(marker_words.CONCRETE),
    "abstract": _List(marker_words.ABSTRACT),
}


def profile(text: str) -> Profile:
    plain = text.translate(_PLAIN)
    places = list(WORD.finditer(plain))
    words = [place[0].casefold().removesuffix("'s") for place in places]
    spans = {name: list(entries.find(words, places)) for name, entries in _LISTS.items()}
    spans["specificity"] = personal_spans(plain)
    concrete, abstract = len(spans["concrete"]), len(spans["abstract"])
    lengths = sentence_lengths(plain)
    return Profile(
        words=len(words),
        **{marker: tuple(text[start:end] for start, end in spans[marker]) for marker in MARKERS},
        sentence_variation=pstdev(lengths) / fmean(lengths) if len(lengths) > 1 else None,
        concreteness=concrete / (concrete + abstract) if concrete + abstract else None,
    )


def sentence_lengths(text: str) -> list[int]:
    """In words. A line's end also ends a sentence, since people who chat leave out the stop."""
    sentences = _SENTENCE_END.split(_ABBREVIATION.sub(r"\1", text.translate(_PLAIN)))
    return [length for sentence in sentences if (length := len(WORD.findall(sentence)))]
