"""Finding a corpus's files, and reading one as text."""

import bz2
import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from io import BufferedReader
from itertools import chain
from pathlib import Path

from mindpixel.core.errors import BadFile
from mindpixel.files.decoding import decode
from mindpixel.files.source import BLOCK, Source

_GZIP = b"\x1f\x8b"
_BZIP2 = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)")


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once, in an order that does not depend on the file system."""
    found: dict[Path, Path] = {}
    for path in paths:
        try:
            files = list(_walk(path)) if path.is_dir() else [path]
            if not files:
                raise BadFile(f"The folder {path} has no files.")
            for file in files:
                if not file.exists():
                    raise BadFile(f"There is no file or folder {file}: check the name.")
                if not file.is_file():
                    raise BadFile(f"{file} is a pipe or a device. A corpus is read twice: save it to a file.")
                found.setdefault(file.resolve(), file)
        except OSError as error:
            raise BadFile(f"{error.filename} cannot be opened ({error.strerror}).") from None
    return list(found.values())


def read_text(path: Path, report: Callable[[int], None]) -> Iterator[str]:
    """The text in chunks, with `\\n` for every line end. `report` is told how many bytes are done."""
    try:
        with path.open("rb") as file:
            after_return = False
            for chunk in filter(None, decode(_blocks(file))):
                text = chunk.removeprefix("\n") if after_return else chunk
                after_return = chunk.endswith("\r")
                yield text.replace("\r\n", "\n").replace("\r", "\n")
                report(file.tell())
    except BadFile as refusal:
        # The shared readers advise saving a table, which a corpus is not.
        cause, _, advice = refusal.detail.partition(": ")
        raise BadFile(f"{cause}: give plain text in UTF-8.") if "CSV" in advice else refusal from None
    except (OSError, EOFError, zlib.error) as error:
        if cause := getattr(error, "strerror", ""):
            raise BadFile(f"The file cannot be read ({cause}).") from None
        raise BadFile("The file is damaged or cut short: download or pack it again.") from None


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _blocks(file: BufferedReader) -> Iterator[bytes]:
    head = file.peek(10)
    # Source caps what it unpacks, to guard readers that keep what they read. A corpus may be any size.
    if head.startswith(_GZIP) or _BZIP2.match(head):
        unpacked = gzip.open(file) if head.startswith(_GZIP) else bz2.open(file)  # noqa: SIM115
        return chain(iter(lambda: unpacked.read(BLOCK), b""), [b""])
    source = Source(file, None)
    if source.is_zip:
        raise BadFile("The file is a zip archive or an office document: unpack it, or save it as plain text.")
    return source.quiet_blocks
