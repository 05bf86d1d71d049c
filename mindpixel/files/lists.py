"""A plain list: each line is one question, whatever punctuation it holds."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from mindpixel.files.formulas import unguard
from mindpixel.files.layout import Layout
from mindpixel.files.rows import Record, Rejected
from mindpixel.files.splitting import Lines
from mindpixel.files.values import is_yes_or_no

_ENCLOSED = re.compile(r'"((?:[^"]|"")*+)"[,;\t ]*')
_ANSWERED = re.compile(r"(?:[?.？。] ?[,;|]|\t)([^,;|\t]{1,12})$")
_COMMENT = re.compile(r"(#+|//) ")
# A quote that is still open after this many lines is taken as part of its question.
_CELL_LINES = 6


def list_records(lines: Lines, layout: Layout) -> Iterator[Record | Rejected]:
    for number, text, enclosed in _cells(lines):
        if not text.strip():
            continue
        if not enclosed and _COMMENT.match(text) and not text.endswith("?"):
            yield Rejected(number, "The line looks like a comment: if it is a question, put it in quotes.")
        elif not enclosed and (found := _ANSWERED.search(text)) and is_yes_or_no(found[1]):
            yield Rejected(
                number, "The line has an answer but most have none: add the header question,answer."
            )
        else:
            yield number, "", [unguard(text) if field == "question" else None for field in layout.fields]


def _cells(lines: Lines) -> Iterator[tuple[int, str, bool]]:
    """Each line's text, and whether it stood in quotes, as a spreadsheet saves a single column."""
    ahead: deque[tuple[int, str]] = deque()
    while current := ahead.popleft() if ahead else next(lines, None):
        number, text = current[0], current[1].strip().lstrip(",;\t ")
        if text.startswith('"') and text.count('"') % 2:
            ahead.extend(islice(lines, _CELL_LINES - len(ahead)))
            joined = text
            for taken, (_, following) in enumerate(ahead, 1):
                if _ENCLOSED.fullmatch(joined := f"{joined}\n{following}"):
                    text, ahead = joined, deque(islice(ahead, taken, None))
                    break
        if found := _ENCLOSED.fullmatch(text):
            yield number, found[1].replace('""', '"'), True
        else:
            yield number, _unpadded(text), False


def _unpadded(text: str) -> str:
    bare = text.rstrip(",;\t ")
    # A single semicolon after a word is the Greek question mark.
    return text if text == bare + ";" and bare[-1:].isalpha() and not bare[-1].isascii() else bare
