"""Text that is not JSON: a table with some separator, the GAC-80K layout, or a plain list."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, pairwise

from mindpixel.core.errors import BadFile
from mindpixel.files.grid import (
    ENDINGS,
    check_not_only_answers,
    filled,
    find_header,
    guess_header,
    likely_header,
    under_guess,
    under_header,
)
from mindpixel.files.layout import Layout
from mindpixel.files.limits import HEAD_ROWS, MAX_LINE
from mindpixel.files.lists import list_records
from mindpixel.files.rows import GridRow, Record, Rejected
from mindpixel.files.splitting import Lines, split_line, split_rows
from mindpixel.files.values import is_yes_or_no

# Sniffers take any frequent character, such as "?", so the separator is the one that yields a header.
_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^\w"])"?[,;\t]*', re.IGNORECASE)
_GAC_ROW = re.compile(r"\t? *+[\d?][.,?][\d?]{1,6} *+\t[^\t]++\s*")

Grids = dict[str, list[GridRow]]


def delimited_records(lines: Lines, layout: Layout) -> Iterator[Record | Rejected]:
    head = _take_head(lines)
    delimiters = _DELIMITERS
    if head and (declared := _DECLARED.fullmatch(head[0][1].strip(" "))):
        delimiters, head = declared[1], head[1:]
    grids = {
        delimiter: [(n, split_line(line, delimiter)) for n, line in head if not _is_blank(line)]
        for delimiter in delimiters
    }
    if not grids[delimiters[0]]:
        raise BadFile("The file is empty: check that it was saved or downloaded in full.")
    score, _, start, _, delimiter = max(_candidate(grid, mark, layout) for mark, grid in grids.items())
    if score < 2 and layout.headerless and (first := _gac_start(head)):
        return under_header(["share", "question"], _gac_rows(_from(first, head, lines)), layout)
    if score:
        if len(dict(grids[delimiter])[start]) > 1:
            rows = split_rows(_from(start, head, lines), delimiter)
            return under_header(next(rows)[1], rows, layout)
        head = [(number, line) for number, line in head if number > start]
        grids = {mark: [row for row in grid if row[0] > start] for mark, grid in grids.items()}
    elif not layout.headerless:
        raise _no_header(grids, layout)
    return _headerless(chain(head, lines), grids, layout, listed=bool(score))


def _is_blank(line: str) -> bool:
    return not line.strip(_DELIMITERS + ' "').strip()


def _take_head(lines: Lines) -> list[tuple[int, str]]:
    head, size = [], 0
    for line in islice(dropwhile(lambda line: _is_blank(line[1]), lines), HEAD_ROWS):
        head.append(line)
        if (size := size + len(line[1])) > MAX_LINE:
            break
    return head


def _from(start: int, head: list[tuple[int, str]], lines: Lines) -> Lines:
    return chain((line for line in head if line[0] >= start), lines)


def _candidate(grid: list[GridRow], delimiter: str, layout: Layout) -> tuple[int, int, int, int, str]:
    score, index = find_header(grid, layout)
    line, cells = grid[index]
    exact = sum(cell.strip().lower() in layout.fields for cell in cells)
    return score, exact, line, len(cells), delimiter


def _no_header(grids: Grids, layout: Layout) -> BadFile:
    rows = [(0, likely_header(grid, layout)) for grid in grids.values()]
    return layout.missing(likely_header(sorted(rows, key=lambda row: -len(row[1])), layout))


def _gac_start(head: list[tuple[int, str]]) -> int | None:
    """The first line after the free text, if the lines from there on are a share and a text."""
    lines = [line for line in head if line[1].strip()]
    fits = [bool(_GAC_ROW.fullmatch(line)) for _, line in lines]
    if True not in fits:
        return None
    first = fits.index(True)
    return lines[first][0] if sum(fits) * 2 >= len(fits) - first else None


def _gac_rows(lines: Lines) -> Iterator[GridRow]:
    # The layout has no quoting: a quote is part of what somebody typed.
    for number, line in lines:
        if line.strip():
            yield number, line.removeprefix("\t").split("\t", 1)


def _headerless(lines: Lines, grids: Grids, layout: Layout, *, listed: bool) -> Iterator[Record | Rejected]:
    """`listed` says that a header named the only column."""
    for delimiter, grid in grids.items():
        cut = sum(len(filled(cells)) > 1 and not _is_prose(cells, delimiter) for _, cells in grid)
        padded = sum(len(cells) > 1 and len(filled(cells)) == 1 for _, cells in grid)
        if cut and (cut + padded) * 2 >= len(grid) and (header := guess_header(grid, layout)):
            return under_guess(header, split_rows(lines, delimiter), layout)
        if not listed and cut * 2 > len(grid):
            raise layout.missing(likely_header(grid, layout))
    if not listed:
        check_not_only_answers(grid, layout)
    return list_records(lines, layout)


def _is_prose(cells: list[str], delimiter: str) -> bool:
    """Whether the separators in a line are a sentence's own punctuation."""
    cells = filled(cells)
    if delimiter == "\t" or is_yes_or_no(cells[-1]) or any(c.rstrip().endswith("?") for c in cells[:-1]):
        return False
    words = " " in cells[0].strip() or not cells[0].isascii()
    if words and cells[-1].rstrip().endswith(ENDINGS):
        return True
    return all(
        after.startswith(" ") or (before[-1].isdigit() and after[:3].isdigit() and " " in before + after)
        for before, after in pairwise(cells)
    )
