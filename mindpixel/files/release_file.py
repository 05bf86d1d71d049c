"""Write and read a release as a file, so that another site can draw the same batteries.

The file is JSON lines: a header with the format, name and checksum, and then one array for each mindpixel.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from mindpixel.core.batteries import Mindpixel, compute_checksum
from mindpixel.core.errors import BadFile, Refusal
from mindpixel.core.text import clean_language, clean_question, clean_topic

FORMAT = "mindpixel-release-1"
BASES = ("voted", "model-written", "imported")
MAX_LINE = 10_000


def write(stream: BinaryIO, *, name: str, digest: str, items: Iterable[Mindpixel]) -> None:
    """Write a release. The questions' ids are left out, because they mean nothing on another site."""
    stream.write(json.dumps({"format": FORMAT, "name": name, "checksum": digest}).encode() + b"\n")
    for item in items:
        stream.write(json.dumps(item[:-1], ensure_ascii=False).encode() + b"\n")


def read(path: Path) -> tuple[str, list[Mindpixel]]:
    """Return the release's name and items. Raise `BadFile` if the file is damaged or was edited."""
    with path.open("rb") as stream:
        lines = (line for line in iter(lambda: stream.readline(MAX_LINE), b"") if line.strip())
        try:
            header = json.loads(next(lines, b""))
            if header["format"] != FORMAT:
                raise BadFile(
                    f"{path.name} is in a format that this version does not know. Upgrade Mindpixel."
                )
            name, digest = str(header["name"]), header["checksum"]
            items = [_parse_item(line) for line in lines]
        except BadFile:
            raise
        except (ValueError, TypeError, KeyError, RecursionError, Refusal):
            raise BadFile(f"{path.name} is not as `mindpixel release save` wrote it. Get it again.") from None
    if compute_checksum(items) != digest:
        raise BadFile(
            f"{path.name} does not match its checksum, so it was cut short or edited. Get it again."
        )
    return name, items


def _parse_item(line: bytes) -> Mindpixel:
    text, answer, topic, language, basis = json.loads(line)
    if not isinstance(answer, bool) or basis not in BASES:
        raise ValueError
    return Mindpixel(clean_question(text), answer, clean_topic(topic), clean_language(language), basis)
