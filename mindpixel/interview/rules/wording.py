"""Checking a prompt's notation, and turning the prompt into one of its variants.

In a prompt, `{a|b}` is one of the options at random, `[a~b]` is the first or the second framing, and `<word>`
is a made-up word.
"""

import re
from random import Random

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line, refuse_oversized
from mindpixel.interview.models import ASK_YES_OR_NO

MIN_PROMPT_LENGTH = 10
MAX_PROMPT_LENGTH = 1000

_CHOICE = re.compile(r"\{([^{}]*)\}")
_FRAMING = re.compile(r"\[([^\[\]~]*)~([^\[\]~]*)\]")
_NOTATION_CHARACTER = re.compile(r"[{}|\[\]~]")
# A made-up word has one piece from each of these rows.
_WORD_PIECES = (
    ("bl", "dr", "fl", "gr", "kw", "pr", "sn", "thr", "v", "z"),
    ("a", "e", "i", "o", "u"),
    ("mb", "lp", "nth", "rv", "zk"),
    ("", "it", "o", "le", "ish"),
)


def is_framed(prompt: str) -> bool:
    """Return whether the prompt has two framings."""
    return bool(_FRAMING.search(prompt))


def choose_variant(prompt: str, rng: Random, *, framing: int = 0) -> str:
    """Return the text to ask, with random options and in framing 0 or 1."""
    text = _apply_framing(prompt, framing)
    # Choices can be nested, and each pass replaces the innermost ones.
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), text)
    made_up_word = "".join(rng.choice(pieces) for pieces in _WORD_PIECES)
    text = text.replace("<word>", made_up_word)
    return clean_line(f"{text} {ASK_YES_OR_NO}" if is_framed(prompt) else text)


def clean_prompt(prompt: str, *, framed: bool) -> str:
    """Return the prompt as it is stored, or refuse it. `framed` says whether it must have two framings."""
    refuse_oversized(prompt, limit=MAX_PROMPT_LENGTH, what="A prompt")
    prompt = clean_line(prompt)
    if not MIN_PROMPT_LENGTH <= len(prompt) <= MAX_PROMPT_LENGTH:
        raise Refusal(f"A prompt has {MIN_PROMPT_LENGTH} to {MAX_PROMPT_LENGTH:,} characters.")
    for framing in (0, 1):
        text = _apply_framing(prompt, framing)
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda match: match[1].replace("|", " "), text)
        if stray := _NOTATION_CHARACTER.search(text):
            raise Refusal(f"The {stray[0]} has no partner. Write variants as {{a|b}} and framings as [a~b].")
    if is_framed(prompt) != framed:
        raise Refusal(
            "A bias prompt needs two framings, as in [saves 9~loses 1], and no other phase takes them."
        )
    return prompt


def _apply_framing(prompt: str, framing: int) -> str:
    return _FRAMING.sub(lambda match: match[1 + framing], prompt)
