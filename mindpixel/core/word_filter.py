"""Words that send a question to a moderator first. A match only ever holds: "Is a cock a bird?" is fine."""

import re
from collections.abc import Iterable

from mindpixel.core.text import fold_for_search

_WORDS = """
    asshole arsehole bitch blowjob cock cunt dickhead dildo fag faggot fuck kike motherfuck nigga nigger porn
    pussy rape rapist retard shit slut spic tranny twat viagra wank whore
"""
_BUILT_IN = re.compile(rf"\b(?:{'|'.join(_WORDS.split())})(?:s|es|d|ed|er|ers|ing|ty)?\b")
_HARMLESS = {"spices", "spiced", "spicing", "spicer", "cocked", "cocker", "cocking"}
_ADDRESS = re.compile(r"https?://|\bwww\.|\w@\w+\.\w|\w\.(?:com|net|org|ru|xyz)\b")


def suspect_word(text: str, *, also: Iterable[str] = ()) -> str:
    """The first listed whole word, link or email address in the text, or nothing."""
    folded = fold_for_search(text)
    found = [word for word in _BUILT_IN.findall(folded) if word not in _HARMLESS] + _ADDRESS.findall(folded)
    for word in filter(None, map(fold_for_search, also)):
        # Scripts without spaces have no word boundaries to look for.
        pattern = re.escape(word) if word[0] >= "\u0e00" else rf"(?<!\w){re.escape(word)}(?!\w)"
        found += re.findall(pattern, folded)
    return found[0] if found else ""
