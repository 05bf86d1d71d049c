"""Rows of cells, from any format, as records: finding the header and picking the fields."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter

from mindpixel.core.errors import BadFile
from mindpixel.files.layout import Layout
from mindpixel.files.limits import HEAD_ROWS, MAX_COLUMNS
from mindpixel.files.rows import GridRow, Record, Rejected
from mindpixel.files.values import answer_word, is_yes_or_no

_TITLE_ROWS = 8
ENDINGS = ("?", ".", "!", "？", "。", "؟")


def filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def find_header(head: Sequence[GridRow], layout: Layout) -> tuple[int, int]:
    """The best header's score and index. A title may name fields too, so the first match is not enough."""
    best, start, answered, asked, exact = 0, 0, 0, False, False
    for index, (_, cells) in enumerate(head):
        score = layout.score(cells[:MAX_COLUMNS])
        # Further down, a lone "Text" is a row, and a second header belongs to a second file.
        early = index < _TITLE_ROWS and not (asked or answered or exact or (best and cells == head[start][1]))
        if score > max(best, 1) or (early and score >= max(best, 1)):
            best, start = score, index
            exact = any(cell.strip().lower() in layout.fields for cell in cells)
        elif not score:
            answered += any(map(is_yes_or_no, cells[:MAX_COLUMNS]))
            asked = asked or any(cell.endswith("?") for cell in cells)
        if answered >= 3 or (best > 1 and (asked or answered) and index > start + 1):
            break
    return best, start


def likely_header(head: Sequence[GridRow], layout: Layout) -> list[str]:
    """The row to quote when there is no header."""
    rows = (cells for _, cells in head)
    return max(rows, key=lambda cells: (len(layout.found(cells)), len(filled(cells)) > 1), default=[])


def guess_header(head: Sequence[GridRow], layout: Layout) -> list[str] | None:
    """The header of headerless questions with answers. None if no column holds answers."""
    rows = [cells for _, cells in head if len(filled(cells)) > 1]
    answered = [cells for cells in rows if any(map(is_yes_or_no, cells))]
    if len(answered) * 2 <= len(rows):
        return None
    pair, count = Counter(map(_pair, answered)).most_common(1)[0]
    names_columns = rows[0] is not answered[0] and not any(cell.endswith(ENDINGS) for cell in rows[0])
    if pair is None or count * 2 < len(rows) or names_columns:
        raise layout.missing(rows[0])
    header = [""] * (max(pair) + 1)
    header[pair[0]], header[pair[1]] = "question", "answer"
    return header


def under_guess(
    header: list[str], rows: Iterator[GridRow], layout: Layout, place: str = ""
) -> Iterator[Record | Rejected]:
    for line, cells in rows:
        if len(texts := filled(cells)) > 1 or texts[0].rstrip().endswith(ENDINGS):
            yield from under_header(header, chain([(line, cells)], rows), layout, place)
            return
        yield Rejected(line, place + "The row looks like a title: if it is a question, add a header row.")


def check_not_only_answers(head: Sequence[GridRow], layout: Layout) -> None:
    if sum(is_yes_or_no("".join(cells)) for _, cells in head) * 2 >= max(len(head), 1):
        raise layout.missing(head[0][1])


def _pair(cells: list[str]) -> tuple[int, int] | None:
    """Where the question and the answer are, if the row holds just those."""
    used = [i for i, cell in enumerate(cells) if cell.strip()]
    if len(used) != 2:
        return None
    first, second = (cells[i] for i in used)
    if is_yes_or_no(second) and any(map(str.isalpha, first)) and answer_word(first) is None:
        return used[0], used[1]
    # A leading 1 may number the row.
    if is_yes_or_no(first) and first.strip().isalpha():
        return used[1], used[0]
    return None


def under_header(
    header: list[str], rows: Iterator[GridRow], layout: Layout, place: str = ""
) -> Iterator[Record | Rejected]:
    if (width := len(header)) > MAX_COLUMNS:
        raise BadFile(f"The file has more than {MAX_COLUMNS:,} columns: keep only those that are needed.")
    pick = itemgetter(*layout.positions(header))
    head = list(islice(rows, HEAD_ROWS))
    layout.check_unnamed_answers(header, [cells for _, cells in head])
    for line, cells in chain(head, rows):
        if len(cells) != width:
            if filled(cells[width:]):
                cause = f"The row has more than {width} cells: put quotes around text that holds a separator."
                yield Rejected(line, place + cause)
                continue
            if len(cells) == 1 and cells[0].startswith(("# ", "//")):
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        # Joined files repeat their header. A field with no column has position -1, and so picks the None.
        if cells != header:
            yield line, place, pick([*cells, None])


def grid_records(rows: Iterator[GridRow], layout: Layout, place: str = "") -> Iterator[Record | Rejected]:
    """For cells that come ready split, where none can have spilled into the next."""
    head = list(islice(rows, HEAD_ROWS))
    score, index = find_header(head, layout)
    read = under_header
    if score:
        header, head = head[index][1], head[index + 1 :]
    elif layout.headerless and (guessed := guess_header(head, layout)):
        header, read = guessed, under_guess
    elif layout.headerless and all(len(filled(cells)) == 1 for _, cells in head):
        check_not_only_answers(head, layout)
        header = [cell.strip() and "question" for cell in head[-1][1]]
    else:
        raise layout.missing(likely_header(head, layout))
    width = max([len(header), *(len(cells) for _, cells in head)])
    header = header + [""] * (width - len(header))
    return read(header, ((line, cells[:width]) for line, cells in chain(head, rows)), layout, place)
