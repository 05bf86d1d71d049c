"""What the trained judge measures in a conversation, each with words for a low and a high value."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import fmean, pstdev

from mindpixel.judge.conversations import JUDGE, WITNESS, Conversation, Turn
from mindpixel.judge.markers import MARKERS, profile, sentence_lengths
from mindpixel.lexicon.words import STOP_WORDS, split_words

LSA = "lsa"

# A model stores weights in this order, so a change to it, or to a measure, needs a new model version.
FEATURES = {
    "replies": ("few messages", "many messages"),
    "reply_length": ("short messages", "long messages"),
    "reply_variation": ("messages of even length", "messages of uneven length"),
    "sentence_length": ("short sentences", "long sentences"),
    "sentence_variation": ("sentences of even length", "sentences of uneven length"),
    "word_length": ("short words", "long words"),
    "variety": ("a narrow choice of words", "a varied choice of words"),
    "function_words": ("few small words such as “the” and “of”", "many small words such as “the” and “of”"),
    "capital": ("messages that start without a capital", "messages that start with a capital"),
    "closed": ("messages without closing punctuation", "messages with closing punctuation"),
    "questions": ("asks few questions", "asks many questions"),
    "exclamations": ("few exclamation marks", "many exclamation marks"),
    "commas": ("few commas", "many commas"),
    "asides": ("few brackets and quotation marks", "many brackets and quotation marks"),
    "digits": ("few numbers", "many numbers"),
    "contractions": ("few contractions such as “don't”", "many contractions such as “don't”"),
    "loose_marks": ("no spaces before punctuation", "spaces before punctuation"),
    "playful": ("few smileys or stretched words", "smileys or stretched words"),
    "repeats": ("seldom repeats a message", "repeats whole messages"),
    "repeated_phrases": ("seldom repeats a phrase", "repeats phrases"),
    "opens": ("waits to be spoken to", "speaks first"),
    "runs": ("one message at a time", "several messages in a row"),
    "waits": ("answers each message", "lets messages pile up"),
    "share": ("says little beside the judge", "says much beside the judge"),
    "overlap": ("seldom takes up the question's words", "takes up the question's words"),
    "echo": ("seldom copies the question's phrases", "copies the question's phrases"),
    "emotion": ("few emotion words", "many emotion words"),
    "senses": ("few words of the senses", "many words of the senses"),
    "creativity": ("few fanciful words", "many fanciful words"),
    "bias": ("few appeals to gut feeling", "many appeals to gut feeling"),
    "specificity": ("few personal details", "many personal details"),
    "concreteness": ("abstract words", "concrete words"),
    LSA: ("answers far from the question in meaning", "answers close to the question in meaning"),
}

_IN_A_MESSAGE = {
    "capital": re.compile(r"^\W*+[A-ZÀ-ÞΑ-ΩА-Я]"),
    "closed": re.compile(r"""[.!?…。！？]["'”’)]?$"""),
    "questions": re.compile("[?？؟]"),
    "exclamations": re.compile("[!！]"),
    "loose_marks": re.compile(r"\w [,.!?](?!\S)"),
    "playful": re.compile(r"[:;=]-?[()DPp](?!\w)|([^\W\d])\1\1|[!?]{2}|\)\)|[\U0001f300-\U0001faff☀-➿]"),
}
_PER_WORD = {
    "commas": re.compile(","),
    "asides": re.compile(r'[(\["“]'),
    "digits": re.compile(r"\d+"),
    "contractions": re.compile(r"\w['’](?:t|m|re|ve|ll|d)\b"),
}
_VARIETY_WINDOW = 25


def measure(conversation: Conversation, lsa: float | None) -> list[float]:
    """In the order of FEATURES, with NaN for what cannot be measured. The witness must have spoken."""
    turns = conversation.spoken()
    replies = [text for role, text in turns if role == WITNESS]
    values = dict([*_style(replies), *_turn_taking(turns), *_relatedness(conversation), (LSA, lsa)])
    return [math.nan if (value := values[name]) is None else value for name in FEATURES]


def _style(replies: list[str]) -> Iterator[tuple[str, float | None]]:
    text, messages = "\n".join(replies), [split_words(reply) for reply in replies]
    words = [word for message in messages for word in message]
    lengths = [len(reply) for reply in replies]
    yield "replies", math.log(len(replies))
    yield "reply_length", fmean(map(math.log, lengths))
    yield "reply_variation", pstdev(lengths) / fmean(lengths) if len(lengths) > 1 else None
    yield "sentence_length", _mean(map(math.log, sentence_lengths(text)))
    yield "word_length", _mean(map(len, words))
    # Over a whole text, variety would only measure its length.
    starts = range(0, len(words) - _VARIETY_WINDOW + 1, 5)
    yield "variety", _mean(len(set(words[start : start + _VARIETY_WINDOW])) for start in starts)
    yield "function_words", _mean(word in STOP_WORDS for word in words)
    yield "repeats", 1 - len(set(replies)) / len(replies)
    phrases = Counter(phrase for message in messages for phrase in _triples(message))
    yield "repeated_phrases", 1 - len(phrases) / phrases.total() if phrases else None
    for name, pattern in _IN_A_MESSAGE.items():
        yield name, fmean(bool(pattern.search(reply)) for reply in replies)
    found = profile(text)
    counts = {name: len(pattern.findall(text)) for name, pattern in _PER_WORD.items()}
    counts |= {marker: len(getattr(found, marker)) for marker in MARKERS}
    for name, count in counts.items():
        # The root keeps one match in a two-word answer from being an extreme.
        yield name, math.sqrt(count / max(len(words), 1))
    yield "sentence_variation", found.sentence_variation
    yield "concreteness", found.concreteness


def _turn_taking(turns: list[Turn]) -> Iterator[tuple[str, float | None]]:
    yield "opens", turns[0].role == WITNESS
    for name, role in (("runs", WITNESS), ("waits", JUDGE)):
        yield name, _mean(second.role == role for first, second in pairwise(turns) if first.role == role)
    said = sum(len(text) for role, text in turns if role == WITNESS)
    yield "share", said / sum(len(turn.text) for turn in turns)


def _relatedness(conversation: Conversation) -> Iterator[tuple[str, float | None]]:
    exchanges = [tuple(map(split_words, exchange)) for exchange in conversation.exchanges()]
    topics = [(set(question) - STOP_WORDS, set(answer)) for question, answer in exchanges]
    yield "overlap", _mean(len(asked & said) / len(asked) for asked, said in topics if asked)
    phrases = [(set(_triples(question)), set(_triples(answer))) for question, answer in exchanges]
    yield "echo", _mean(len(asked & said) / len(asked) for asked, said in phrases if asked)


def _triples(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
