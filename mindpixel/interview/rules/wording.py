"""Turning a prompt into one of its variants.

`{a|b}` is one of these at random, `[a~b]` is the first or the second framing, and `<word>` is a made-up word.
"""

import re
from random import Random

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line, refuse_oversized

MAX_LENGTH = 1000
ASK_YES_OR_NO = "Begin with yes or no, then say why."

_CHOICE = re.compile(r"\{([^{}]*)\}")
_FRAMING = re.compile(r"\[([^\[\]~]*)~([^\[\]~]*)\]")


def is_framed(prompt: str) -> bool:
    return bool(_FRAMING.search(prompt))


def vary(prompt: str, dice: Random, *, framing: int = 0) -> str:
    text = _FRAMING.sub(lambda found: found[1 + framing], prompt)
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), text)
    parts = (
        ("bl", "dr", "fl", "gr", "kw", "pr", "sn", "thr", "v", "z"),
        "aeiou",
        ("mb", "lp", "nth", "rv", "zk"),
    )
    word = "".join(map(dice.choice, parts)) + dice.choice(("", "it", "o", "le", "ish"))
    return clean_line(text.replace("<word>", word) + (f" {ASK_YES_OR_NO}" if is_framed(prompt) else ""))


def clean_prompt(prompt: str, *, framed: bool) -> str:
    refuse_oversized(prompt, limit=MAX_LENGTH, what="A prompt")
    prompt = clean_line(prompt)
    if not 10 <= len(prompt) <= MAX_LENGTH:
        raise Refusal(f"A prompt has 10 to {MAX_LENGTH:,} characters.")
    for framing in (r"\1", r"\2"):
        bare = _FRAMING.sub(framing, prompt)
        while _CHOICE.search(bare):
            bare = _CHOICE.sub(lambda found: found[1].replace("|", " "), bare)
        if stray := re.search(r"[{}|\[\]~]", bare):
            raise Refusal(f"The {stray[0]} has no partner. Write variants as {{a|b}} and framings as [a~b].")
    if is_framed(prompt) != framed:
        raise Refusal(
            "A bias prompt needs two framings, as in [saves 9~loses 1], and no other phase takes them."
        )
    return prompt
