"""JSON lines and JSON documents as a run of values, each with its line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from mindpixel.core.errors import BadFile
from mindpixel.files.decoding import numbered_lines
from mindpixel.files.layout import Layout
from mindpixel.files.limits import MAX_JSON_DEPTH, MAX_JSON_DOCUMENT, MB
from mindpixel.files.rows import Rejected, quoted
from mindpixel.files.values import number_text

# A line number, a prefix for messages, and the value.
Value = tuple[int, str, Any]

# Numbers become text at once, like any other cell.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=lambda text: number_text(float(text)),
    parse_constant=lambda _: None,
    strict=False,
)
_START = re.compile(r"""\s*+(\{\s*+(["'}]|$|\w+ ?:)|\[\s*+([\[{"\]]|$)|\[[-\d\s.,]*+\]\s*$)""")
# A comment or a Markdown fence above the data, and a fence below it.
_ABOVE = re.compile(r"(?:\s*+(?://|#|```)[^\r\n]*+)*+")
_BELOW = "`\x1a\0 \n"
_GAP = re.compile(r"[\s,:]*")
_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} deep: give a flat list of rows."


def is_json(start: str) -> bool:
    return bool(_START.match(start, _data_start(start)))


def _data_start(start: str) -> int:
    above = _ABOVE.match(start)
    return above.end() if above else 0


def json_values(start: str, chunks: Iterator[str], layout: Layout) -> Iterator[Value | Rejected]:
    above = _data_start(start)
    start = re.sub("[^\r\n]", "", start[:above]) + start[above:]
    lines = [line for line in map(str.strip, start.splitlines()) if line.strip(_BELOW)]
    whole = sum(line[0] + line[-1] in ("{}", "[]") for line in lines)
    if len(lines) > 1 and whole * 2 >= len(lines) and not lines[0].endswith(("[", "{", ",")):
        return _lines(chain([start], chunks))
    return _document(_load(chain([start], chunks)), layout)


def _lines(chunks: Iterator[str]) -> Iterator[Value | Rejected]:
    for number, line in numbered_lines(chunks):
        if line := line.strip().rstrip(_BELOW):
            try:
                value, end = _decode(line, 0)
                if line[end:].strip(", "):
                    raise json.JSONDecodeError("Extra data", line, end)
                yield number, "", value
            except json.JSONDecodeError as error:
                yield Rejected(number, f"The line is not valid JSON, from column {error.colno}.")


def _load(chunks: Iterator[str]) -> str:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        if (size := size + len(chunk)) > MAX_JSON_DOCUMENT:
            raise BadFile(
                f"The JSON is over {MAX_JSON_DOCUMENT // MB} MB: save it as JSON lines, a row a line."
            )
    return "".join(parts).replace("\r\n", "\n").replace("\r", "\n").rstrip(_BELOW)


def _document(text: str, layout: Layout) -> Iterator[Value]:
    line, counted = 1, 0
    try:
        for ordinal, (position, value) in enumerate(_rows(text, layout), 1):
            breaks = text.count("\n", counted, position)
            line, counted = line + breaks, position
            alone = breaks or (ordinal == 1 and "\n" in text[position : position + 1000])
            yield line, "" if alone else f"Record {ordinal}: ", value
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip() or error.msg.startswith("Unterminated"):
            raise BadFile(
                f"The JSON is cut short on line {error.lineno}: save or download it again."
            ) from None
        raise BadFile(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: mend it there."
        ) from None


def _rows(text: str, layout: Layout) -> Iterator[tuple[int, Any]]:
    position = _skip(text, 0)
    while position < len(text):
        if text[position] == "[":
            end = position + 1
            for start, value, end in _members(text, position):  # noqa: B007
                yield start, value
            end = _skip(text, end) + 1
        else:
            value, end = _decode(text, position)
            if path := _wrapped(value, layout):
                yield from ((start, row) for start, row, _ in _members(text, _locate(text, position, path)))
            else:
                yield position, value
        position = _skip(text, end)


def _members(text: str, position: int) -> Iterator[tuple[int, Any, int]]:
    """An array's values, or an object's keys and values in turn. A whole parse would forget their lines."""
    position = _skip(text, position + 1)
    while not text.startswith(("]", "}"), position):
        value, end = _decode(text, position)
        yield position, value, end
        position = _skip(text, end)


def _locate(text: str, position: int, path: tuple[str, ...]) -> int:
    for key in path:
        members = _members(text, position)
        position = {name: start for (_, name, _), (start, _, _) in zip(members, members, strict=True)}[key]
    return position


def _wrapped(value: Any, layout: Layout) -> tuple[str, ...]:
    """The keys that lead to the rows, if the value is a wrapper around them and not a row."""
    if not isinstance(value, dict):
        return ()
    arrays = dict(_arrays(value, ()))
    rows = [path for path, array in arrays.items() if any(_is_row(row, layout) for row in array[:20])]
    if len(rows) > 1:
        first, second = (quoted(".".join(path)) for path in rows[:2])
        raise BadFile(f"The JSON has rows under both {first} and {second}: keep one list in a file.")
    if rows or _is_row(value, layout):
        return rows[0] if rows else ()
    if not any(isinstance(member, list | dict) for member in value.values()):
        return ()
    # Lists side by side may be columns, and reading one alone would drop the others.
    if len(arrays) == 1:
        [(path, array)] = arrays.items()
        if len(value) == 1 or layout.found(path) or not any(isinstance(row, str) for row in array):
            return path
    raise BadFile('The JSON holds no list of rows: write it as [{"column": "value"}], or as JSON lines.')


def _is_row(value: Any, layout: Layout) -> bool:
    return isinstance(value, dict) and bool(
        layout.score(key for key, cell in value.items() if not isinstance(cell, list | dict))
    )


def _arrays(value: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, member in value.items():
        if isinstance(member, list):
            yield (*path, key), member
        elif isinstance(member, dict):
            yield from _arrays(member, (*path, key))


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _decode(text: str, position: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, position)
    except RecursionError:
        raise BadFile(_TOO_DEEP) from None
    if text.count("[", position, end) + text.count("{", position, end) > MAX_JSON_DEPTH:
        level = [value]
        for _ in range(MAX_JSON_DEPTH):
            members = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in level)
            level = [member for member in members if isinstance(member, list | dict)]
        if level:
            raise BadFile(_TOO_DEEP)
    return value, end
