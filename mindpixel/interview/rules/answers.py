"""Cleaning the answer to a prompt, and reading the yes or no that it begins with."""

import re

from mindpixel.core.answers import read_answer, without_thinking
from mindpixel.core.errors import Refusal
from mindpixel.core.text import MAX_ANSWER_LENGTH, clean_lines, refuse_oversized

# This leaves room for the longest opening that `add_opening` puts before the text.
MAX_TYPED_LENGTH = MAX_ANSWER_LENGTH - len("Yes. ")

_FIRST_CLAUSE = re.compile(r"[^.,;!?\n—–]*")


def clean_answer(text: str, *, by_hand: bool) -> str:
    """Return the answer as it is stored, without a machine's thinking, or refuse it if it is too long."""
    if not by_hand:
        text = without_thinking(text)
    refuse_oversized(text, limit=MAX_ANSWER_LENGTH, what="An answer")
    text = clean_lines(text)
    if len(text) > MAX_ANSWER_LENGTH:
        raise Refusal(
            f"An answer has at most {MAX_ANSWER_LENGTH:,} characters, and this one has {len(text):,}."
        )
    return text


def add_opening(opening: str, text: str) -> str:
    """Put the "Yes" or "No" that a person ticked before their text, unless they also wrote it there.

    An answer that began "Yes. Yes" would show a judge that it came from a person.
    """
    if not opening or re.match(rf"{opening}\s*([,.;:!]|because|$)", text, re.IGNORECASE):
        return text
    return f"{opening}. {text}".strip()


def read_yes_or_no(text: str) -> bool | None:
    """Return whether the answer says yes, or None if that is unclear.

    The first clause decides if it can, because the reasons that follow may well contain the other word.
    """
    first_clause = _FIRST_CLAUSE.match(text)
    said_yes = read_answer(first_clause[0]) if first_clause and len(first_clause[0]) > 1 else None
    return read_answer(text) if said_yes is None else said_yes
