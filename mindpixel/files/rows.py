"""What every reader shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

# Bytes done and bytes in all. A pipe's size is unknown, and given as 0 until its end.
Progress = Callable[[int, int], None]

# A line number and the cells that start on it.
GridRow = tuple[int, list[str]]

# A line number, a prefix for messages where that alone would not find the row, and one value for each
# field of the layout: None where the file has no such column.
Record = tuple[int, str, Sequence[str | None]]


@dataclass(frozen=True, slots=True)
class Rejected:
    line: int
    cause: str


def quoted(value: str) -> str:
    """A file's own words, made short and safe to print."""
    return repr(value if len(value) <= 40 else value[:39] + "…")
