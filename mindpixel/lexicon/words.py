"""Split text into words, in the same way for a corpus and for a question."""

import re
import unicodedata
from collections.abc import Container, Mapping

from mindpixel.core.normalization import normalize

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

# `\w` leaves out combining marks, which are the vowels of Hindi and related languages.
_COMBINING_MARKS = "".join(
    character for character in map(chr, range(0x300, 0x2000)) if unicodedata.category(character)[0] == "M"
)
WORD_PATTERN = re.compile(rf"\w[\w{_COMBINING_MARKS}]*+(?:'\w+)*+")
_POSSESSIVE = re.compile(r"'s\b")
# The last three are invisible: the soft hyphen, the zero-width non-joiner and the zero-width joiner.
_REPLACEMENTS = (("’", "'"), ("_", " "), ("\xad", ""), ("\u200c", ""), ("\u200d", ""))
_MIN_PLURAL_LENGTH = 4


def split_words(text: str) -> list[str]:
    """Return the text's words, normalised and case-folded, and without any possessive 's."""
    text = normalize("NFKC", text).casefold()
    for old, new in _REPLACEMENTS:
        text = text.replace(old, new)
    return WORD_PATTERN.findall(_POSSESSIVE.sub("", text))


def to_singular(word: str, known_words: Container[str]) -> str:
    """Return the singular if the word looks like the English plural of a known word, and else the word."""
    if len(word) < _MIN_PLURAL_LENGTH or not word.endswith("s"):
        return word
    if word.endswith(("ss", "us", "is")) or word in STOP_WORDS:
        return word
    candidates = [word[:-1]]
    if word.endswith("ies"):
        candidates.append(word[:-3] + "y")
    elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        candidates.append(word[:-2])
    return next((candidate for candidate in candidates if candidate in known_words), word)


def find_word_id(word: str, word_ids: Mapping[str, int]) -> int | None:
    """Return the id of the word or of its singular, or None if neither has one."""
    return word_ids.get(word if word in word_ids else to_singular(word, word_ids))
