"""A corpus as a stream of words, in passages. A passage ends with its file or article, or at a blank line."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from mindpixel.core.errors import BadFile
from mindpixel.files.rows import Progress
from mindpixel.lexicon.corpus_files import read_text
from mindpixel.lexicon.words import split_words

# Several times Wikipedia's longest article, with every character escaped.
MAX_JSON_LINE = 20_000_000
PIECE = 1 << 17

_HEAD = 4096
_BREAK = "\n\n"
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_JSON = re.compile(r'\A\s*\{\s*"|^[ \t]*\{.*"text"\s*:', re.MULTILINE)
_DOC_TAG = re.compile(r"<doc(?: [^\n]{0,2000}?)?>|</doc>")
# WikiExtractor escapes &, < and >, which would make "amp" a common word.
_ENTITY = re.compile(r"&(?:amp;)?[a-z]{2,6};")
_JSON_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
_WIKI_DUMP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki")
_LAST_GAP = re.compile(r".*[\s,;.]", re.DOTALL)


def read_words(files: Sequence[Path], progress: Progress | None = None) -> Iterator[list[str]]:
    """Runs of words, each of bounded length. An empty run ends a passage."""
    sizes = [file.stat().st_size for file in files]
    before, total = 0, sum(sizes)

    def report(done: int) -> None:
        if progress:
            progress(before + done, total)

    for file, size in zip(files, sizes, strict=True):
        try:
            for piece in _pieces(read_text(file, report)):
                for number, part in enumerate(_BLANK_LINE.split(piece)):
                    if number:
                        yield []
                    if words := split_words(part):
                        yield words
        except BadFile as refusal:
            raise BadFile(f"{file}: {refusal.detail}") from None
        yield []
        before += size


def _pieces(chunks: Iterator[str]) -> Iterator[str]:
    head = ""
    for chunk in chunks:
        if len(head := head + chunk) >= _HEAD:
            break
    chunks, head = chain([head], chunks), head[:_HEAD]
    if _WIKI_DUMP.match(head):
        raise BadFile("The file is a raw Wikipedia dump: run WikiExtractor on it, and give its output.")
    if _JSON_ARRAY.match(head):
        raise BadFile('The file is a JSON array: give JSON lines, an object with a "text" on each line.')
    if _JSON.search(head):
        return (piece for article in _articles(chunks) for piece in _recut(iter([article, _BREAK])))
    if _DOC_TAG.search(head):
        return (_ENTITY.sub(" ", _DOC_TAG.sub(_BREAK, piece)) for piece in _recut(chunks))
    return _recut(chunks)


def _recut(chunks: Iterator[str]) -> Iterator[str]:
    """Pieces that split no tag, blank line or word, unless that is longer than a piece."""
    rest = ""
    for chunk in chunks:
        for start in range(0, len(chunk), PIECE):
            rest += chunk[start : start + PIECE]
            if len(rest) >= PIECE:
                cut = _cut(rest)
                yield rest[:cut]
                # The line end is kept on both sides, since it may be the first half of a blank line.
                rest = rest[cut - (rest[cut - 1] == "\n") :]
    yield rest


def _cut(text: str) -> int:
    half = len(text) // 2
    if after_line := text.rfind("\n", half) + 1:
        return after_line
    gap = _LAST_GAP.match(text, half)
    return gap.end() if gap else len(text)


def _articles(chunks: Iterator[str]) -> Iterator[str]:
    number, rest = 1, ""
    for chunk in chain(chunks, ["\n"]):
        *lines, last = chunk.split("\n")
        for line in lines:
            if line := (rest + line).strip().rstrip("\x1a\0"):
                yield _article(line, number)
            number, rest = number + 1, ""
        if len(rest := rest + last) > MAX_JSON_LINE:
            raise BadFile(f"Line {number} is over {MAX_JSON_LINE:,} characters long: save it as plain text.")


def _article(line: str, number: int) -> str:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        raise BadFile(f"Line {number} is not JSON: put one whole article on each line.") from None
    if not isinstance(record, dict) or not isinstance(record.get("text", 0), str | None):
        raise BadFile(f'Line {number} has no "text": each line must be like {{"text": "…"}}.')
    return _ENTITY.sub(" ", record["text"] or "")
