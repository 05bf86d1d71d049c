"""Unicode normalisation whose cost grows in step with the length of the text."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# Every character that decomposes to a combining mark is outside \w, except two half-width Japanese marks.
_LONG_RUN = re.compile(r"[\W\uff9e\uff9f]{32,}")
# The marks that people leave out when they type: the accents of Latin, Greek and Cyrillic, Hebrew points,
# and Arabic vowels, hamza and tatweel. Indic vowels and Japanese voicing marks are never left out.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u0621\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"
)
# Letters that Unicode does not split into a plain letter and a mark, with what people type for them.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "đ": "d", "ð": "d", "ø": "o", "ı": "i", "ħ": "h", "ŧ": "t", "æ": "ae", "œ": "oe", "þ": "th"}
    # Arabic alef wasla, alef maksura and teh marbuta, and the Persian forms of yeh and kaf.
    | {"\u0671": "\u0627", "\u0649": "\u064a", "\u0629": "\u0647", "\u06cc": "\u064a", "\u06a9": "\u0643"}
)


def normalize(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Return what `unicodedata.normalize` does. Use this for any text from outside.

    Python puts combining marks in order with an insertion sort, which takes seconds for 40,000 of them.
    Long runs are sorted here first, which leaves it nothing to move.
    """
    if text.isascii():
        return text
    decomposed: Literal["NFD", "NFKD"] = "NFKD" if form == "NFKC" else "NFD"

    def sort_marks(run: re.Match[str]) -> str:
        characters = "".join([unicodedata.normalize(decomposed, character) for character in run[0]])
        groups = groupby(characters, key=lambda character: unicodedata.combining(character) > 0)
        return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])

    return unicodedata.normalize(form, _LONG_RUN.sub(sort_marks, text))


def strip_accents(text: str) -> str:
    """Return a lower-case text as it is typed on a plain keyboard, so that "żółw" becomes "zolw".

    This makes some different words equal. Use it to find a text, and never to tell that two are the same.
    """
    if text.isascii():
        return text
    return normalize("NFC", _OPTIONAL_MARKS.sub("", normalize("NFD", text))).translate(_PLAIN_LETTERS)
