"""Lines of delimited text as cells."""

import csv
import re
from collections.abc import Iterator

from mindpixel.core.errors import BadFile
from mindpixel.files.formulas import unguard
from mindpixel.files.rows import GridRow

Lines = Iterator[tuple[int, str]]


def split_rows(lines: Lines, delimiter: str) -> Iterator[GridRow]:
    """Every row that is not empty, with the line that it starts on."""
    for number, line in lines:
        if '"' in line:
            cells = [unguard(cell) for cell in _split_quoted(number, line, lines, delimiter)]
        elif "'" in line:
            cells = [unguard(cell) for cell in line.split(delimiter)]
        else:
            cells = line.split(delimiter)
        if cells[0].strip() or "".join(cells).strip():
            yield number, cells


def split_line(line: str, delimiter: str) -> list[str]:
    """One line by itself. Quotes that do not enclose a whole cell are text, as in `"Dog" is a noun?`."""
    if '"' not in line:
        return line.split(delimiter)
    mark = re.escape(delimiter)
    cells = re.findall(f'(?: *+"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}', line + delimiter)
    return [enclosed.replace('""', '"') or bare for enclosed, bare in cells]


def _split_quoted(number: int, line: str, lines: Lines, delimiter: str) -> list[str]:
    continued = False

    def feed() -> Iterator[str]:
        nonlocal continued
        yield line + "\n"
        continued = True
        for _, following in lines:
            yield following + "\n"

    try:
        return next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        if continued:
            raise BadFile(
                f'A quote (") on line {number} is never closed and would swallow the rows below: '
                "close it or take it out."
            ) from None
        return split_line(line, delimiter)
