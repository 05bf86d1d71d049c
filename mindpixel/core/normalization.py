"""Unicode normalisation whose cost grows in step with the length of the text."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# Every character that decomposes to a combining mark is outside \w, except two half-width Japanese marks.
_LONG_RUN = re.compile(r"[\W\uff9e\uff9f]{32,}")


def normalize(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Return what `unicodedata.normalize` does. Use this for any text from outside.

    Python puts combining marks in order with an insertion sort, which takes seconds for 40,000 of them.
    Long runs are sorted here first, which leaves it nothing to move.
    """
    if text.isascii():
        return text
    decomposed: Literal["NFD", "NFKD"] = "NFD" if form == "NFC" else "NFKD"

    def sort_marks(run: re.Match[str]) -> str:
        characters = "".join([unicodedata.normalize(decomposed, character) for character in run[0]])
        groups = groupby(characters, key=lambda character: unicodedata.combining(character) > 0)
        return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])

    return unicodedata.normalize(form, _LONG_RUN.sub(sort_marks, text))
