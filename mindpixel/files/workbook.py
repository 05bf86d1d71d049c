"""An xlsx workbook's sheets as records."""

import re
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from itertools import chain, islice
from typing import IO, Any

from openpyxl import load_workbook

from mindpixel.core.errors import BadFile
from mindpixel.files.grid import filled, find_header, grid_records, likely_header
from mindpixel.files.layout import Layout
from mindpixel.files.limits import (
    HEAD_ROWS,
    MAX_COLUMNS,
    MAX_SHEET_ROWS,
    MAX_WORKBOOK_PART,
    MB,
    check_unpacked,
)
from mindpixel.files.rows import GridRow, Record, Rejected, quoted
from mindpixel.files.source import Source
from mindpixel.files.values import number_text

_DAMAGED = "The workbook is damaged or cut short: open it in a spreadsheet and save it again."
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_BATCH = 2000


class _TextBudget:
    """Counts what is read, since a small workbook can repeat one long text in any number of cells."""

    def __init__(self, limit: int | None) -> None:
        self.limit, self.used = limit, 0

    def spend(self, row: Sequence[Any]) -> Sequence[Any]:
        """Count the row's characters, and one more for each row and cell. Returns the row."""
        if self.limit is not None:
            self.used += 1 + len(row) + sum(len(cell.value) for cell in row if isinstance(cell.value, str))
            if self.used > self.limit:
                raise BadFile("The workbook holds too many cells or too much text: save just the questions.")
        return row


def workbook_records(source: Source, layout: Layout, max_text: int | None) -> Iterator[Record | Rejected]:
    budget = _TextBudget(max_text)
    # A zip's index is at its end, so a pipe or a gzip stream has to be put down first.
    with tempfile.SpooledTemporaryFile(20 * MB) as file:
        with _refusing_damage():
            for block in source.quiet_blocks:
                file.write(block)
            size = file.tell()
            _check_archive(file, size)
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in _choose(sheets, layout, budget):
                place = f"Sheet {quoted(sheet.title)}: " if len(sheets) > 1 else ""
                rows = _rows(sheet, budget, lambda: source.report(file.tell() / size))
                yield from grid_records(rows, layout, place)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadFile:
        raise
    except Exception as error:
        # openpyxl lets through whatever zipfile, zlib, the XML parser and its own conversions raise.
        raise BadFile(_DAMAGED) from error


def _check_archive(file: IO[bytes], size: int) -> None:
    """The stated sizes can be trusted, because zipfile never unpacks past them."""
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
    if not any(re.fullmatch(r"xl/workbook\w*\.xml", part.filename) for part in parts):
        raise BadFile("The file is a zip but not an xlsx workbook: unpack it, or save it as .xlsx or CSV.")
    check_unpacked(sum(part.file_size for part in parts), size)
    if any(p.file_size > MAX_WORKBOOK_PART and not p.filename.startswith("xl/worksheets/") for p in parts):
        raise BadFile(f"The workbook holds over {MAX_WORKBOOK_PART // MB} MB of text: save it as CSV.")


def _choose(sheets: list[Any], layout: Layout, budget: _TextBudget) -> list[Any]:
    """The sheets that share the header, passing over notes and charts."""
    heads = {sheet: head for sheet in sheets if (head := list(islice(_rows(sheet, budget), HEAD_ROWS)))}
    if not heads:
        raise BadFile("The workbook is empty: check that its rows are on a sheet that is not hidden.")
    if len(heads) == 1:
        return list(heads)
    headers = {}
    for sheet, head in heads.items():
        score, index = find_header(head, layout)
        if score:
            headers[sheet] = layout.found(head[index][1])
    if not headers:
        raise layout.missing(likely_header(list(chain(*heads.values())), layout))
    first, *others = headers
    for other in others:
        if headers[other] != headers[first]:
            raise BadFile(
                f"The sheets {quoted(first.title)} and {quoted(other.title)} hold different tables: "
                "save the one to read as a file of its own."
            )
    return list(headers)


def _rows(sheet: Any, budget: _TextBudget, report: Callable[[], None] | None = None) -> Iterator[GridRow]:
    # Many programs state a sheet's size wrongly, and openpyxl would stop there.
    sheet.reset_dimensions()
    rows = enumerate(map(budget.spend, sheet.iter_rows()), 1)
    while True:
        with _refusing_damage():
            size = _BATCH if report else HEAD_ROWS
            batch = [(line, [_text(cell) for cell in row[:MAX_COLUMNS]]) for line, row in islice(rows, size)]
        if not batch:
            return
        if batch[-1][0] > MAX_SHEET_ROWS:
            raise BadFile(f"A sheet has more than {MAX_SHEET_ROWS:,} rows: save the table as CSV.")
        yield from (row for row in batch if filled(row[1]))
        if report:
            report()


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float) and cell.number_format.endswith("%"):
        return f"{value * 100:.10g}%"
    if isinstance(value, float):
        return number_text(value)
    return value.isoformat() if isinstance(value, date) else str(value)
