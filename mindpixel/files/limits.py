"""How much a file may ask of the machine that reads it."""

from mindpixel.core.errors import BadFile

MB = 1_000_000

MAX_LINE = 1_000_000
MAX_COLUMNS = 1_000
MAX_JSON_DOCUMENT = 100 * MB
MAX_JSON_DEPTH = 50
MAX_UNPACKED = 4_000 * MB
MAX_WORKBOOK_PART = 200 * MB
MAX_SHEET_ROWS = 1_048_576

# Real tables pack 5 to 50 times, and bombs about 1,000. The ratio stops one long before the size would.
MAX_RATIO = 200
RATIO_FREE = 10 * MB

# The layout is decided on this many rows, so that the rest can stream.
HEAD_ROWS = 200


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED:
        raise BadFile(f"The file unpacks to more than {MAX_UNPACKED // MB:,} MB: split it into smaller ones.")
    if unpacked > max(RATIO_FREE, packed * MAX_RATIO):
        raise BadFile(
            f"The file unpacks to more than {MAX_RATIO} times its size: if you trust it, save it as CSV."
        )
