"""The probability of yes, from the log-probabilities of the tokens in a chat model's reply."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from mindpixel.core.answers import read_answer, without_thinking

# Words of other languages are left out, because a tokenizer often splits one of the two.
ANSWER_WORDS = {"yes": True, "true": True, "no": False, "false": False}
# OpenAI and vLLM give this for a token whose log-probability they do not know.
UNKNOWN_LOGPROB = -9999
# If the other answer is not among the top tokens, its share must be known to be at most this.
MAX_UNLISTED_SHARE = 0.05

# Some servers give a token as the tokenizer stores it, with a sign for a space or a line break.
_TOKENIZER_SIGNS = str.maketrans("▁ĠĊ", "  \n")
_END_OF_TURN = re.compile(r"</s>|<eos>|<end_of_turn>|<turn\|>|<[|｜][^<>]*(end|eot|eos|return)[^<>]*[|｜]>")
_ONE_WORD = re.compile(r"[\W_]*([a-z]+)[\W_]*", re.IGNORECASE)
_FIRST_CLAUSE = re.compile(r"[^.,;!?\n]*.?")


class AnswerToken(NamedTuple):
    """A token that is a whole yes or no, and the place of that word in the reply."""

    entry: dict[str, Any]
    answer: bool
    start: int
    end: int


def find_probability_of_yes(logprobs: Any, *, text: str, answer: bool) -> float | None:
    """Return P(yes) / (P(yes) + P(no)) at the token that gave the answer, or None if that is in doubt.

    `logprobs` is the choice's field of that name, `text` is the reply without its thinking, and `answer`
    is how the reply is read.
    """
    try:
        tokens = _list_answer_tokens(logprobs["content"], text)
        if tokens and tokens[0].answer == answer and _first_gives_answer(tokens, text):
            return _compute_share_of_yes(tokens[0])
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError):
        # The server sent none, or sent them in another shape. The reply is still good.
        pass
    return None


def _list_answer_tokens(entries: Sequence[dict[str, Any]], text: str) -> list[AnswerToken]:
    """Return the tokens of `text` that are a yes or a no.

    Servers may list the tokens of the thinking too, even when they move it out of the reply. So the tokens
    are used only if, without any thinking, they spell the reply.
    """
    pieces = [entry["token"].translate(_TOKENIZER_SIGNS) for entry in entries]
    while pieces and (not pieces[-1].strip() or _END_OF_TURN.fullmatch(pieces[-1])):
        pieces.pop()
    generated = "".join(pieces).rstrip()
    if not generated.endswith(text) or without_thinking(generated) != text:
        return []
    tokens = []
    # The offsets count from the start of `text`, so those of the thinking are negative.
    offsets = accumulate(map(len, pieces), initial=len(text) - len(generated))
    for entry, piece, offset in zip(entries, pieces, offsets, strict=False):
        word = _ONE_WORD.fullmatch(piece)
        if word and word[1].lower() in ANSWER_WORDS:
            start, end = offset + word.start(1), offset + word.end(1)
            if start >= 0 and not text[:start][-1:].isalnum() and not text[end : end + 1].isalnum():
                tokens.append(AnswerToken(entry, ANSWER_WORDS[word[1].lower()], start, end))
    return tokens


def _first_gives_answer(tokens: list[AnswerToken], text: str) -> bool:
    """Return whether the first of the tokens is the answer itself, and not a word of some reasoning.

    It must open the reply as a verdict, or else be the only one and decide how the reply is read.
    """
    token = tokens[0]
    before, after = text[: token.start], text[token.end :]
    if not any(map(str.isalnum, before)):
        clause = _FIRST_CLAUSE.match(text)
        return clause is not None and read_answer(clause[0]) == token.answer
    is_true_or_false = text[token.start : token.end].lower() in ("true", "false")
    opposite = ("true", "false") if is_true_or_false else ("yes", "no")
    return len(tokens) == 1 and read_answer(before + opposite[token.answer] + after) == (not token.answer)


def _compute_share_of_yes(token: AnswerToken) -> float | None:
    """Add up the spellings of each answer among the top tokens, and return the share of yes."""
    listed = _list_top_probabilities(token.entry)
    total = sum(probability for _, probability in listed)
    # Some servers report the choice after sampling, which at temperature 0 is always one certain token.
    is_after_sampling = len(listed) == 1 and total == 1
    if is_after_sampling or not total < 1.01:
        return None
    sums = {True: 0.0, False: 0.0}
    for piece, probability in listed:
        word = _ONE_WORD.fullmatch(piece.translate(_TOKENIZER_SIGNS))
        if word and word[1].lower() in ANSWER_WORDS:
            sums[ANSWER_WORDS[word[1].lower()]] += probability
    if not sums[token.answer]:
        return None
    if not sums[not token.answer]:
        # This happens to the most confident answers, so leaving them out would distort every figure.
        # The other answer gets the most that an unlisted token could have.
        limit = min(max(1 - total, 0), *(probability for _, probability in listed))
        if limit / (limit + sums[token.answer]) > MAX_UNLISTED_SHARE:
            return None
        sums[not token.answer] = limit
    return sums[True] / (sums[True] + sums[False])


def _list_top_probabilities(entry: dict[str, Any]) -> list[tuple[str, float]]:
    """Return the top tokens at this place and the one that was chosen, each with its probability."""
    candidates = list(entry.get("top_logprobs") or [])
    if all(candidate["token"] != entry["token"] for candidate in candidates):
        candidates.append(entry)
    return [
        (candidate["token"], math.exp(candidate["logprob"]))
        for candidate in candidates
        if candidate["logprob"] is not None and candidate["logprob"] > UNKNOWN_LOGPROB
    ]
