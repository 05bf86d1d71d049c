"""A text as the words that search looks for."""

import re
import unicodedata

from mindpixel.core.text import fold_for_search

_PIECE = re.compile(r"[a-z0-9\x80-\U0010ffff]+")
_UNSPACED = re.compile(r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]+)")


def terms(text: str, *, pairs: bool = True) -> list[str]:
    """Distinct, in order. They hold no ASCII but letters and digits, so both databases split them alike."""
    found = dict.fromkeys(term for piece in _PIECE.findall(fold_for_search(text)) for term in _split(piece))
    return [term for term in found if pairs or len(term) == 1 or not _UNSPACED.match(term)]


def _split(piece: str) -> list[str]:
    if piece.isascii():
        return [_singular(piece)]
    # Marks stay, since Devanagari writes its vowels with them.
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in piece)
    found = []
    for word in _UNSPACED.sub(r" \1 ", spaced).split():
        if _UNSPACED.fullmatch(word):
            # Characters and their pairs stand in for words in scripts that have no spaces.
            found += [word[at : at + 2] for at in range(len(word) - 1)] + list(word)
        else:
            found.append(_singular(word))
    return found


def _singular(word: str) -> str:
    """Crude, but the same for a question and a query: "boxes" finds "box", and "flies" finds "fly"."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if len(word) > 3 and word.endswith(("xe", "che", "she", "sse", "oe")) else word
