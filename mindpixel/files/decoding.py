"""Blocks of bytes as text, and text as numbered lines."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from mindpixel.core.errors import BadFile
from mindpixel.files.codepages import guess_codepage
from mindpixel.files.limits import MAX_LINE

# Bytes that the file's encoding cannot explain become lone surrogates, so that only their row is lost.
UNDECODED = re.compile("[\ud800-\udfff]")
_MARK = "mindpixel.mark"
codecs.register_error(_MARK, lambda error: ("\udcff", getattr(error, "end", 0)))

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 8192


def decode(blocks: Iterator[bytes]) -> Iterator[str]:
    first = next(blocks)
    encoding = _wide_or_marked(first)
    sample = first[:_SAMPLE].decode(encoding or "latin-1", "replace")
    if len(_CONTROL.findall(sample)) > max(1, len(sample) // 50):
        raise BadFile("The file is binary, not text: give CSV, TSV, xlsx, JSON or JSON lines.")
    blocks = chain([first], blocks)
    if encoding is None:
        # ASCII reads the same in every candidate, so the choice waits for the first byte that matters.
        for block in blocks:
            if not block.isascii():
                block += next(blocks, b"")
                encoding, blocks = _narrow(block), chain([block], blocks)
                break
            yield block.decode("ascii")
    decoder = codecs.getincrementaldecoder(encoding or "ascii")(_MARK)
    for block in blocks:
        # Joined files have a byte-order mark at each seam.
        yield decoder.decode(block).replace("\ufeff", "")
    yield decoder.decode(b"", final=True)


def numbered_lines(chunks: Iterator[str]) -> Iterator[tuple[int, str]]:
    number, rest, after_return = 1, "", False
    for chunk in filter(None, chunks):
        text = rest + (chunk.removeprefix("\n") if after_return else chunk)
        after_return = chunk.endswith("\r")
        *lines, rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if len(lines[0] if lines else rest) > MAX_LINE:
            raise BadFile(
                f"Line {number} is over {MAX_LINE:,} characters long: put each row on its own line."
            )
        yield from enumerate(lines, number)
        number += len(lines)
    # DOS programs end a file with Ctrl-Z.
    if rest := rest.rstrip("\x1a\0"):
        yield number, rest


def _wide_or_marked(first: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if first.startswith(mark):
            return encoding
    # In UTF-16 every separator and line end has a zero byte, on the same side.
    sample = first[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, 2 * min(even, odd), len(sample) // 100):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow(sample: bytes) -> str:
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    lines = [line for line in re.split("[\r\n]", text) if not line.isascii()]
    broken = sum(1 for line in lines if UNDECODED.search(line))
    if lines and broken * 2 <= len(lines):
        return "utf-8"
    return guess_codepage(sample)
