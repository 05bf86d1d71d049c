"""The features of a conversation: the numbers that the trained judge measures in it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import fmean, pstdev

from mindpixel.judge.conversations import JUDGE, WITNESS, Conversation, Turn
from mindpixel.judge.markers import MARKERS, count_sentence_lengths, profile_text
from mindpixel.lexicon.words import STOP_WORDS, split_words

LSA_FEATURE = "lsa"

# Each feature has a description of a low value and of a high one, which the judge gives as its reasons.
# A judge stores its weights in this order. Changing the order, or how a feature is measured, needs a new
# `trained.FORMAT_VERSION`.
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
    LSA_FEATURE: ("answers far from the question in meaning", "answers close to the question in meaning"),
}

# Each of these features is the share of the witness's messages that match the pattern.
_MESSAGE_PATTERNS = {
    "capital": re.compile(r"^\W*+[A-ZÀ-ÞΑ-ΩА-Я]"),
    "closed": re.compile(r"""[.!?…。！？]["'”’)]?$"""),
    "questions": re.compile("[?？؟]"),
    "exclamations": re.compile("[!！]"),
    "loose_marks": re.compile(r"\w [,.!?](?!\S)"),
    "playful": re.compile(r"[:;=]-?[()DPp](?!\w)|([^\W\d])\1\1|[!?]{2}|\)\)|[\U0001f300-\U0001faff☀-➿]"),
}
# Each of these features comes from the number of matches per word.
_COUNTED_PATTERNS = {
    "commas": re.compile(","),
    "asides": re.compile(r'[(\["“]'),
    "digits": re.compile(r"\d+"),
    "contractions": re.compile(r"\w['’](?:t|m|re|ve|ll|d)\b"),
}
# Variety is measured in windows of this many words. Over a whole text, it would only measure the length.
_VARIETY_WINDOW = 25
_VARIETY_STEP = 5

# A feature's name and its value, which is None if the conversation has too little to measure.
_Measurement = tuple[str, float | None]


def measure_features(conversation: Conversation, lsa_score: float | None) -> list[float]:
    """Return the features in the order of FEATURES, with NaN for any that cannot be measured.

    The witness must have said something.
    """
    replies = conversation.replies()
    values = dict(
        [
            *_measure_style(replies),
            *_measure_turn_taking(conversation.cleaned_turns()),
            *_measure_relatedness(conversation.exchanges()),
            (LSA_FEATURE, lsa_score),
        ]
    )
    return [math.nan if (value := values[name]) is None else value for name in FEATURES]


def _measure_style(replies: list[str]) -> Iterator[_Measurement]:
    text = "\n".join(replies)
    words_by_reply = [split_words(reply) for reply in replies]
    words = [word for reply_words in words_by_reply for word in reply_words]
    lengths = [len(reply) for reply in replies]
    yield "replies", math.log(len(replies))
    yield "reply_length", fmean(map(math.log, lengths))
    yield "reply_variation", pstdev(lengths) / fmean(lengths) if len(lengths) > 1 else None
    yield "sentence_length", _mean_or_none(map(math.log, count_sentence_lengths(text)))
    yield "word_length", _mean_or_none(map(len, words))
    starts = range(0, len(words) - _VARIETY_WINDOW + 1, _VARIETY_STEP)
    yield "variety", _mean_or_none(len(set(words[start : start + _VARIETY_WINDOW])) for start in starts)
    yield "function_words", _mean_or_none(word in STOP_WORDS for word in words)
    yield "repeats", 1 - len(set(replies)) / len(replies)
    trigrams = Counter(trigram for reply_words in words_by_reply for trigram in _split_trigrams(reply_words))
    yield "repeated_phrases", 1 - len(trigrams) / trigrams.total() if trigrams else None
    for name, pattern in _MESSAGE_PATTERNS.items():
        yield name, fmean(bool(pattern.search(reply)) for reply in replies)

    text_profile = profile_text(text)
    counts = {name: len(pattern.findall(text)) for name, pattern in _COUNTED_PATTERNS.items()}
    counts |= {marker: len(getattr(text_profile, marker)) for marker in MARKERS}
    for name, count in counts.items():
        # The square root keeps one match in a two-word answer from being an extreme value.
        yield name, math.sqrt(count / max(len(words), 1))
    yield "sentence_variation", text_profile.sentence_variation
    yield "concreteness", text_profile.concreteness


def _measure_turn_taking(turns: list[Turn]) -> Iterator[_Measurement]:
    yield "opens", turns[0].role == WITNESS
    yield "runs", _share_followed_by_same_role(turns, WITNESS)
    yield "waits", _share_followed_by_same_role(turns, JUDGE)
    witness_length = sum(len(turn.text) for turn in turns if turn.role == WITNESS)
    yield "share", witness_length / sum(len(turn.text) for turn in turns)


def _share_followed_by_same_role(turns: list[Turn], role: str) -> float | None:
    return _mean_or_none(second.role == role for first, second in pairwise(turns) if first.role == role)


def _measure_relatedness(exchanges: list[tuple[str, str]]) -> Iterator[_Measurement]:
    """Measure how many of each question's words, and of its three-word phrases, the answer repeats."""
    word_shares, trigram_shares = [], []
    for question, answer in exchanges:
        question_words, answer_words = split_words(question), split_words(answer)
        if topic_words := set(question_words) - STOP_WORDS:
            word_shares.append(len(topic_words.intersection(answer_words)) / len(topic_words))
        if trigrams := set(_split_trigrams(question_words)):
            trigram_shares.append(len(trigrams.intersection(_split_trigrams(answer_words))) / len(trigrams))
    yield "overlap", _mean_or_none(word_shares)
    yield "echo", _mean_or_none(trigram_shares)


def _split_trigrams(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)


def _mean_or_none(values: Iterable[float]) -> float | None:
    numbers = list(values)
    return fmean(numbers) if numbers else None
