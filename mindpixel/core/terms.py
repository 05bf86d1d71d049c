"""Split a text into the terms that search looks for."""

import re
import unicodedata

from mindpixel.core.text import fold_for_search

_PIECE = re.compile(r"[a-z0-9\x80-\U0010ffff]+")
# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = re.compile(r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]+)")


def extract_search_terms(text: str, *, pairs: bool = True) -> list[str]:
    """Return the text's distinct search terms, in order.

    The only ASCII characters in a term are letters and digits, so SQLite and PostgreSQL split the terms in
    the same way. In scripts without spaces, the terms are single characters and, with `pairs`, pairs of
    characters.
    """
    pieces = _PIECE.findall(fold_for_search(text))
    distinct = dict.fromkeys(term for piece in pieces for term in _split_piece(piece))
    return [term for term in distinct if pairs or len(term) == 1 or not _UNSPACED.match(term)]


def _split_piece(piece: str) -> list[str]:
    if piece.isascii():
        return [_strip_plural(piece)]
    # Letters, marks and numbers are kept. Marks matter because Devanagari writes its vowels with them.
    spaced = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in piece)
    words = []
    for word in _UNSPACED.sub(r" \1 ", spaced).split():
        if _UNSPACED.fullmatch(word):
            # Characters and their pairs take the place of words in scripts that have no spaces.
            words += [word[index : index + 2] for index in range(len(word) - 1)] + list(word)
        else:
            words.append(_strip_plural(word))
    return words


def _strip_plural(word: str) -> str:
    """Remove an English plural ending, so that "boxes" finds "box" and "flies" finds "fly".

    The rules are crude, but that does no harm because questions and queries both go through them.
    """
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if len(word) > 3 and word.endswith(("xe", "che", "she", "sse", "oe")) else word
