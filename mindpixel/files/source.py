"""A file or a pipe as blocks of bytes, unpacked if it is gzip."""

import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from mindpixel.core.errors import BadFile
from mindpixel.files.limits import check_unpacked
from mindpixel.files.rows import Progress

BLOCK = 1 << 17
_GZIP = b"\x1f\x8b"
_ARCHIVE = "an archive: unpack it first"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or has a password: save it as .xlsx or CSV, with no password",
    b"%PDF-": "a PDF: save the table as CSV",
    b"{\\rtf": "rich text: save it as plain text",
    b"PAR1\x15": "Parquet: save the table as CSV or JSON lines",
    b"SQLite format 3\0": "a SQLite database: save the table as CSV",
    b"\xfd7zXZ": _ARCHIVE,
    b"7z\xbc\xaf": _ARCHIVE,
    b"BZh91AY": _ARCHIVE,
    b"\x28\xb5\x2f\xfd": _ARCHIVE,
    b"version https://git-lfs": "a Git LFS pointer, not the data: fetch it with git lfs pull",
    _GZIP: "gzipped twice: unpack it first",
}


class Source:
    """Read once from front to back, since a pipe cannot seek."""

    def __init__(self, stream: BinaryIO, progress: Progress | None) -> None:
        status = os.fstat(stream.fileno())
        self._size = status.st_size if stat.S_ISREG(status.st_mode) else 0
        self._stream = stream
        self._progress = progress
        self._done = 0
        first, blocks = _peek(self._read())
        if first.startswith(_GZIP):
            first, blocks = _peek(self._unpack(blocks))
        for magic, what in _FOREIGN.items():
            if first.startswith(magic):
                raise BadFile(f"The file is {what}.")
        if first.startswith((b"ustar\0", b"ustar  \0"), 257):
            raise BadFile(f"The file is {_ARCHIVE}.")
        self.is_zip = first.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        self.quiet_blocks = blocks

    def blocks(self) -> Iterator[bytes]:
        for block in self.quiet_blocks:
            yield block
            if self._progress:
                self._progress(self._done, self._size and max(self._size, self._done))

    def report(self, share: float) -> None:
        """Progress once every byte has been taken."""
        if self._progress:
            self._progress(int(self._done * share), self._done)

    def _read(self) -> Iterator[bytes]:
        try:
            while block := self._stream.read(BLOCK):
                self._done += len(block)
                yield block
        except OSError as error:
            raise BadFile(f"The file could not be read ({error.strerror}): copy it and try again.") from None

    def _unpack(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        unpacker = zlib.decompressobj(wbits=31)
        unpacked = 0
        for data in blocks:
            while data:
                if unpacker.eof:
                    # Joined gzip files are one valid file, and some tools pad the end with zeros.
                    if not (data := data.lstrip(b"\0")):
                        break
                    unpacker = zlib.decompressobj(wbits=31)
                try:
                    block = unpacker.decompress(data, BLOCK)
                except zlib.error:
                    raise BadFile("The gzip file is damaged: download or pack it again.") from None
                data = unpacker.unused_data if unpacker.eof else unpacker.unconsumed_tail
                unpacked += len(block)
                check_unpacked(unpacked, self._done - len(data))
                yield block
        if not unpacker.eof:
            raise BadFile("The gzip file is cut short: download or pack it again.")


@contextmanager
def open_source(path: Path, progress: Progress | None) -> Iterator[Source]:
    with _open(path) as stream:
        yield Source(stream, progress)


def _open(path: Path) -> BinaryIO:
    try:
        if path.is_dir():
            raise BadFile(f"{path} is a folder: name a file inside it.")
        return path.open("rb")
    except FileNotFoundError:
        raise BadFile(f"There is no file {path}: check the name and the folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadFile(f"{path} cannot be opened ({cause}): check its name and permissions.") from None


def _peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    first = b""
    for block in blocks:
        first += block
        if len(first) >= BLOCK:
            break
    return first, chain([first], blocks)
