"""Read a corpus as a stream of words that is divided into passages.

A file may be plain text, JSON lines or WikiExtractor's <doc> form. A passage ends at a blank line, or at the
end of an article or a file.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from mindpixel.core.errors import BadFile
from mindpixel.files.rows import Progress
from mindpixel.lexicon.corpus_files import read_text_chunks
from mindpixel.lexicon.words import split_words

# This is several times the length of Wikipedia's longest article, with every character escaped.
MAX_JSON_LINE_LENGTH = 20_000_000
# About this many characters are split into words at a time.
PIECE_LENGTH = 1 << 17

# A file's format is detected from this many characters at its start.
_HEAD_LENGTH = 4096
_PASSAGE_BREAK = "\n\n"
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_JSON_LINES = re.compile(r'\A\s*\{\s*"|^[ \t]*\{.*"text"\s*:', re.MULTILINE)
_DOC_TAG = re.compile(r"<doc(?: [^\n]{0,2000}?)?>|</doc>")
# WikiExtractor escapes &, < and >, which would make "amp" a common word.
_HTML_ENTITY = re.compile(r"&(?:amp;)?[a-z]{2,6};")
_JSON_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
_WIKIPEDIA_DUMP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki")
_UP_TO_LAST_WORD_BREAK = re.compile(r".*[\s,;.]", re.DOTALL)


def read_word_runs(files: Sequence[Path], progress: Progress | None = None) -> Iterator[list[str]]:
    """Yield the words of the files in runs. A run is a list of consecutive words, of limited length.

    A long passage takes several runs. An empty run marks the end of a passage.
    """
    sizes = [file.stat().st_size for file in files]
    total_bytes = sum(sizes)
    bytes_in_finished_files = 0

    def report_bytes_read(bytes_read: int) -> None:
        if progress:
            progress(bytes_in_finished_files + bytes_read, total_bytes)

    for file, size in zip(files, sizes, strict=True):
        try:
            for piece in _extract_plain_text(read_text_chunks(file, report_bytes_read)):
                yield from _split_into_runs(piece)
        except BadFile as refusal:
            raise BadFile(f"{file}: {refusal.detail}") from None
        yield []
        bytes_in_finished_files += size


def _split_into_runs(text: str) -> Iterator[list[str]]:
    for index, paragraph in enumerate(_BLANK_LINE.split(text)):
        if index > 0:
            yield []
        if words := split_words(paragraph):
            yield words


def _extract_plain_text(chunks: Iterator[str]) -> Iterator[str]:
    """Detect a file's format, and return its plain text in pieces, with a blank line after each article."""
    head = ""
    for chunk in chunks:
        head += chunk
        if len(head) >= _HEAD_LENGTH:
            break
    chunks = chain([head], chunks)
    head = head[:_HEAD_LENGTH]
    if _WIKIPEDIA_DUMP.match(head):
        raise BadFile("The file is a raw Wikipedia dump: run WikiExtractor on it, and give its output.")
    if _JSON_ARRAY.match(head):
        raise BadFile('The file is a JSON array: give JSON lines, an object with a "text" on each line.')
    if _JSON_LINES.search(head):
        articles = _read_json_articles(chunks)
        return chain.from_iterable(_cut_into_pieces(iter([text, _PASSAGE_BREAK])) for text in articles)
    if _DOC_TAG.search(head):
        pieces = _cut_into_pieces(chunks)
        return (_HTML_ENTITY.sub(" ", _DOC_TAG.sub(_PASSAGE_BREAK, piece)) for piece in pieces)
    return _cut_into_pieces(chunks)


def _cut_into_pieces(chunks: Iterator[str]) -> Iterator[str]:
    """Yield the text in pieces. A tag, blank line or word is split only if it is longer than a piece."""
    pending = ""
    for chunk in chunks:
        for start in range(0, len(chunk), PIECE_LENGTH):
            pending += chunk[start : start + PIECE_LENGTH]
            if len(pending) >= PIECE_LENGTH:
                cut = _find_cut(pending)
                yield pending[:cut]
                # A line ending goes into both pieces, because it may be the first half of a blank line.
                if pending[cut - 1] == "\n":
                    cut -= 1
                pending = pending[cut:]
    yield pending


def _find_cut(text: str) -> int:
    """Return where to cut the text: after the last line in its second half, or else after the last word."""
    middle = len(text) // 2
    last_line_end = text.rfind("\n", middle)
    if last_line_end != -1:
        return last_line_end + 1
    whole_words = _UP_TO_LAST_WORD_BREAK.match(text, middle)
    return whole_words.end() if whole_words else len(text)


def _read_json_articles(chunks: Iterator[str]) -> Iterator[str]:
    """Yield the text of the article on each line."""
    line_number = 1
    unfinished_line = ""
    for chunk in chain(chunks, ["\n"]):
        *line_ends, next_line_start = chunk.split("\n")
        for line_end in line_ends:
            # Some programs end a file with Ctrl-Z or with zero bytes.
            line = (unfinished_line + line_end).strip().rstrip("\x1a\0")
            if line:
                yield _parse_json_article(line, line_number)
            line_number += 1
            unfinished_line = ""
        unfinished_line += next_line_start
        if len(unfinished_line) > MAX_JSON_LINE_LENGTH:
            raise BadFile(
                f"Line {line_number} is over {MAX_JSON_LINE_LENGTH:,} characters long: save it as plain text."
            )


def _parse_json_article(line: str, line_number: int) -> str:
    try:
        article = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        raise BadFile(f"Line {line_number} is not JSON: put one whole article on each line.") from None
    if not (isinstance(article, dict) and "text" in article and isinstance(article["text"], str | None)):
        raise BadFile(f'Line {line_number} has no "text": each line must be like {{"text": "…"}}.')
    return _HTML_ENTITY.sub(" ", article["text"] or "")
