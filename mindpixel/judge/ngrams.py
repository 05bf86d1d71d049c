"""A witness's spelling and wording, as short runs of characters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

LONGEST = 4

_DIGIT = re.compile(r"\d")
_TOKEN = re.compile(r"\S+")
# Keyboards differ in these, and the same writer may use several.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def count_ngrams(replies: Sequence[str]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for text in map(_marked, replies):
        for size in range(1, LONGEST + 1):
            tally.update(_ngrams(text, size))
    return tally


def telling_words(replies: Sequence[str], shares: Mapping[str, float]) -> dict[str, float]:
    """Each word's part of the score, given what one occurrence of each n-gram adds."""
    words: defaultdict[str, float] = defaultdict(float)
    for reply in replies:
        text = _marked(reply)
        credit = [0.0] * len(text)
        for size in range(1, LONGEST + 1):
            for start, ngram in enumerate(_ngrams(text, size)):
                share = shares.get(ngram, 0) / size
                for place in range(start, start + size):
                    credit[place] += share
        for word in _TOKEN.finditer(reply):
            words[word[0]] += sum(credit[word.start() + 1 : word.end() + 1])
    return words


def _marked(reply: str) -> str:
    """Tabs mark a message's ends. Every digit is 0, so that a model holds no part of anyone's number."""
    return f"\t{_DIGIT.sub('0', reply.translate(_STRAIGHT))}\t"


def _ngrams(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))
