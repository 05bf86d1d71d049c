"""Write and read a release as a file, so that another site can draw the same batteries.

The file is JSON lines: a header with the format, name and checksum, and then one array for each mindpixel.
A release with pairs has the second format, in which each half's array ends with the name of its pair.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from mindpixel.core.batteries import MAX_PAIR_LENGTH, Mindpixel, compute_checksum
from mindpixel.core.errors import BadFile, Refusal
from mindpixel.core.text import clean_language, clean_line, clean_question, clean_topic

FORMAT = "mindpixel-release-1"
FORMAT_WITH_PAIRS = "mindpixel-release-2"
BASES = ("voted", "model-written", "imported", "carried over")
MAX_LINE = 10_000


def write(
    stream: BinaryIO, *, name: str, digest: str, items: Iterable[Mindpixel], halves: Sequence[Mindpixel] = ()
) -> None:
    """Write a release. `halves` are those of its items that belong to a pair.

    The questions' ids are left out, because they mean nothing on another site.
    """
    header = {"format": FORMAT, "name": name, "checksum": digest}
    if halves:
        header |= {"format": FORMAT_WITH_PAIRS, "pairs_checksum": _compute_pairs_checksum(halves)}
    stream.write(json.dumps(header).encode() + b"\n")
    for item in items:
        fields = [item.text, item.answer, item.topic, item.language, item.basis]
        fields += [item.pair] if item.pair else []
        stream.write(json.dumps(fields, ensure_ascii=False).encode() + b"\n")


def read(path: Path) -> tuple[str, list[Mindpixel]]:
    """Return the release's name and items. Raise `BadFile` if the file is damaged or was edited."""
    with path.open("rb") as stream:
        lines = (line for line in iter(lambda: stream.readline(MAX_LINE), b"") if line.strip())
        try:
            header = json.loads(next(lines, b""))
            if header["format"] not in (FORMAT, FORMAT_WITH_PAIRS):
                raise BadFile(
                    f"{path.name} is in a format that this version does not know. Upgrade Mindpixel."
                )
            name, digest = str(header["name"]), header["checksum"]
            items = [_parse_item(line) for line in lines]
        except BadFile:
            raise
        except (ValueError, TypeError, KeyError, RecursionError, Refusal):
            raise BadFile(f"{path.name} is not as `mindpixel release save` wrote it. Get it again.") from None
    halves = [item for item in items if item.pair]
    pairs_digest = _compute_pairs_checksum(halves) if halves else None
    if compute_checksum(items) != digest or pairs_digest != header.get("pairs_checksum"):
        raise BadFile(
            f"{path.name} does not match its checksum, so it was cut short or edited. Get it again."
        )
    return name, items


def _parse_item(line: bytes) -> Mindpixel:
    text, answer, topic, language, basis, *rest = json.loads(line)
    (pair,) = rest or [""]
    if not isinstance(answer, bool) or basis not in BASES:
        raise ValueError
    if not isinstance(pair, str) or len(pair) > MAX_PAIR_LENGTH or pair != clean_line(pair):
        raise ValueError
    return Mindpixel(
        clean_question(text), answer, clean_topic(topic), clean_language(language), basis, pair=pair
    )


def _compute_pairs_checksum(halves: Iterable[Mindpixel]) -> str:
    """Return a checksum of which questions are paired, which the release's own checksum does not cover."""
    return hashlib.sha256(json.dumps(sorted([item.pair, item.text] for item in halves)).encode()).hexdigest()
