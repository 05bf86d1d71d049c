"""Text as words, the same way for a corpus and for a question."""

import re
import unicodedata
from collections.abc import Container, Mapping

from mindpixel.core.normalization import normalize

MAX_WORD = 40

_STOP_WORDS = """
    a an the this that these those some any each every either neither both all such other another
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    am is are was were be been being do does did doing have has had having
    can could may might must shall should will would ought
    and or but nor so yet if then than because as while although though whether unless
    of in on at to for from by with into onto upon about through during between among within per
    no not never cannot also too very just only even more most
    isn't aren't wasn't weren't don't doesn't didn't hasn't haven't hadn't
    can't couldn't won't wouldn't shouldn't mustn't
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll they're they've they'd they'll
    he'd he'll she'd she'll it'll
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# `\w` leaves out combining marks, which are the vowels of Hindi and its relatives.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c).startswith("M"))
WORD = re.compile(rf"\w[\w{_MARKS}]*+(?:'\w+)*+")
_POSSESSIVE = re.compile(r"'s\b")
_SWAPS = (("’", "'"), ("_", " "), ("\xad", ""), ("\u200c", ""), ("\u200d", ""))


def split_words(text: str) -> list[str]:
    text = normalize("NFKC", text).casefold()
    for old, new in _SWAPS:
        text = text.replace(old, new)
    return WORD.findall(_POSSESSIVE.sub("", text))


def singular(word: str, known: Container[str]) -> str:
    """The known word that this looks like the English plural of, or else the word itself."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in STOP_WORDS:
        return word
    forms = [word[:-1]]
    if word.endswith("ies"):
        forms.append(word[:-3] + "y")
    elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        forms.append(word[:-2])
    return next((form for form in forms if form in known), word)


def look_up(word: str, index: Mapping[str, int]) -> int | None:
    return index.get(word if word in index else singular(word, index))
