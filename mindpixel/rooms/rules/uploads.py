"""A host's own file of questions."""

import io
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import BadFile
from mindpixel.core.text import DEFAULT_LANGUAGE, fingerprint
from mindpixel.files.questions import read_questions
from mindpixel.files.rows import Rejected
from mindpixel.rooms.models import MAX_ITEMS

# Anyone may send one, so the limits are far below an import's.
MAX_BYTES = 500_000
MAX_UNPACKED = 5_000_000
MAX_WORKBOOK_TEXT = 2_000_000
# Rows may repeat a question, so the limit on questions does not bound them.
MAX_ROWS = 10 * MAX_ITEMS
MAX_FAULTS_NAMED = 10


def read_items(content: bytes) -> list[Mindpixel]:
    """Every question once. A row that cannot be used refuses the file, since a test would be short of it."""
    _check_size(content)
    items: dict[str, Mindpixel] = {}
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "questions")).write_bytes(content)
        for count, row in enumerate(read_questions(path, max_workbook_text=MAX_WORKBOOK_TEXT), 1):
            if count > MAX_ROWS:
                raise BadFile(f"The file has more than {MAX_ROWS:,} rows. Give each question once.")
            if isinstance(row, Rejected):
                faults.append(f"Line {row.line}: {row.cause}")
            elif row.answer is None:
                faults.append(f"Line {row.line}: The question needs an answer, yes or no.")
            else:
                item = Mindpixel(
                    row.text, row.answer, row.topic, row.language or DEFAULT_LANGUAGE, "imported"
                )
                if items.setdefault(fingerprint(row.text), item).answer != row.answer:
                    faults.append(f"Line {row.line}: An earlier line gives this question the other answer.")
            if len(items) > MAX_ITEMS:
                raise BadFile(f"A room takes at most {MAX_ITEMS} questions. Shorten the file.")
            if len(faults) == MAX_FAULTS_NAMED:
                break
    if faults or len(items) < 2:
        raise BadFile(" ".join(faults) or "The file needs at least two questions, each with its answer.")
    return list(items.values())


def _check_size(content: bytes) -> None:
    if content.startswith(b"\x1f\x8b"):
        raise BadFile("The file is packed with gzip. Unpack it first.")
    unpacked = 0
    # The reader names the damage in a broken workbook.
    with (
        suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
        zipfile.ZipFile(io.BytesIO(content)) as book,
    ):
        unpacked = sum(member.file_size for member in book.infolist())
    if len(content) > MAX_BYTES or unpacked > MAX_UNPACKED:
        raise BadFile(
            f"The file is over {MAX_BYTES // 1000} kB, or unpacks to far more. Save just the questions."
        )
