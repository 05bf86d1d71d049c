"""Describe a witness's spelling and wording by n-grams, which are short runs of characters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

MAX_NGRAM_LENGTH = 4

_DIGIT = re.compile(r"\d")
_WORD_AS_WRITTEN = re.compile(r"\S+")
# Keyboards differ in their quotation marks, and the same writer may use several keyboards.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def count_ngrams(replies: Sequence[str]) -> Counter[str]:
    """Count the n-grams of every length up to MAX_NGRAM_LENGTH in the replies."""
    counts: Counter[str] = Counter()
    for text in map(_prepare_reply, replies):
        for length in range(1, MAX_NGRAM_LENGTH + 1):
            counts.update(_split_ngrams(text, length))
    return counts


def attribute_score_to_words(replies: Sequence[str], ngram_scores: Mapping[str, float]) -> dict[str, float]:
    """Return what each word adds to the score, given what one occurrence of each n-gram adds.

    An n-gram's score is shared equally among its characters, and a word gets the sum for its characters.
    """
    word_scores: defaultdict[str, float] = defaultdict(float)
    for reply in replies:
        text = _prepare_reply(reply)
        character_scores = [0.0] * len(text)
        for length in range(1, MAX_NGRAM_LENGTH + 1):
            for start, ngram in enumerate(_split_ngrams(text, length)):
                share = ngram_scores.get(ngram, 0) / length
                for position in range(start, start + length):
                    character_scores[position] += share
        for word in _WORD_AS_WRITTEN.finditer(reply):
            # The tab that starts the prepared text moves every position by one.
            word_scores[word[0]] += sum(character_scores[word.start() + 1 : word.end() + 1])
    return word_scores


def _prepare_reply(reply: str) -> str:
    """Mark both ends with a tab, and change each digit to 0 so that a judge never stores anyone's number."""
    return f"\t{_DIGIT.sub('0', reply.translate(_STRAIGHT_QUOTES))}\t"


def _split_ngrams(text: str, length: int) -> Iterator[str]:
    return (text[start : start + length] for start in range(len(text) - length + 1))
