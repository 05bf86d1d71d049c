"""Find the words that make a question wait for a moderator.

A match never rejects a question, because some matches are innocent, such as "Is a cock a bird?".
"""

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
# Thai is the first script in Unicode that puts no spaces between words.
_FIRST_UNSPACED_CHARACTER = "\u0e00"


def find_suspect_word(text: str, *, also: Iterable[str] = ()) -> str:
    """Return the first listed word, link or email address in the text, or an empty string.

    Only whole words match. `also` adds the site's own words to the built-in list.
    """
    folded = fold_for_search(text)
    matches = [word for word in _BUILT_IN.findall(folded) if word not in _HARMLESS]
    matches += _ADDRESS.findall(folded)
    for word in filter(None, map(fold_for_search, also)):
        # Scripts without spaces have no word boundaries to look for.
        pattern = (
            re.escape(word) if word[0] >= _FIRST_UNSPACED_CHARACTER else rf"(?<!\w){re.escape(word)}(?!\w)"
        )
        matches += re.findall(pattern, folded)
    return matches[0] if matches else ""
