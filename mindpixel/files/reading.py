"""From a path to parsed rows. The content decides the format, since names mislead."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from mindpixel.core.errors import BadFile, Refusal
from mindpixel.files.decoding import UNDECODED, decode, numbered_lines
from mindpixel.files.delimited import delimited_records
from mindpixel.files.json_records import json_records
from mindpixel.files.json_values import is_json, json_values
from mindpixel.files.layout import Layout
from mindpixel.files.rows import Progress, Record, Rejected
from mindpixel.files.source import Source, open_source

Row = TypeVar("Row")

_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|table|\?xml)\b", re.IGNORECASE)


def read_records(
    path: Path, layout: Layout, progress: Progress | None, max_workbook_text: int | None = None
) -> Iterator[Record | Rejected]:
    with open_source(path, progress) as source:
        yield from _records(source, layout, max_workbook_text)
        source.report(1)


def parse_records(
    records: Iterator[Record | Rejected], parse: Callable[..., Row]
) -> Iterator[Row | Rejected]:
    """`parse` takes the line and the layout's fields in order, and refuses a bad row."""
    for record in records:
        if isinstance(record, Rejected):
            yield record
            continue
        line, place, cells = record
        try:
            text = "".join(filter(None, cells))
            if not text.isascii() and UNDECODED.search(text):
                raise Refusal("The row has bytes that are not in the file's encoding: save it as UTF-8.")
            row: Row | Rejected = parse(line, *cells)
        except Refusal as refusal:
            row = Rejected(line, place + refusal.detail)
        yield row


def _records(source: Source, layout: Layout, max_workbook_text: int | None) -> Iterator[Record | Rejected]:
    if source.is_zip:
        # Loading openpyxl takes longer than reading most text files.
        from mindpixel.files.workbook import workbook_records

        return workbook_records(source, layout, max_workbook_text)
    chunks = decode(source.blocks())
    start = next(chunks, "")
    if _MARKUP.match(start):
        raise BadFile("The file is a web page or XML, not a table: download the raw data, or save it as CSV.")
    if is_json(start):
        return json_records(json_values(start, chunks, layout), layout)
    return delimited_records(numbered_lines(chain([start], chunks)), layout)
