"""Dated, checksummed copies of the public corpus, as files that anyone may download."""

import gzip
import hashlib
import shutil
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from mindpixel.core.errors import NotFound
from mindpixel.corpus.actions import caching, refitting
from mindpixel.corpus.models import Source
from mindpixel.corpus.queries import exports, questions
from mindpixel.db.transactions import read_snapshot
from mindpixel.files.writing import write_table

CARD, SUMS = "README.md", "SHA256SUMS"
NAME_FORMAT = "%Y-%m-%dT%H%M%SZ"
KEEP_ALL_FOR = timedelta(hours=2)
KEEP_DAILY_FOR = timedelta(days=7)


class File(NamedTuple):
    name: str
    size: int
    checksum: str


class Snapshot(NamedTuple):
    folder: Path
    taken_at: datetime
    permanent: bool

    @property
    def files(self) -> list[File]:
        lines = (line.split() for line in (self.folder / SUMS).read_text().splitlines())
        return [File(name, (self.folder / name).stat().st_size, checksum) for checksum, name in lines]


def publish_snapshot() -> str:
    """Write a snapshot, which appears whole or not at all. Returns its name."""
    _root().mkdir(exist_ok=True)
    name = timezone.now().strftime(NAME_FORMAT)
    with tempfile.TemporaryDirectory(dir=_root(), prefix=".draft") as scratch:
        (draft := Path(scratch, name)).mkdir()
        _write(draft, name)
        if not (_root() / name).exists():
            draft.rename(_root() / name)
    _thin()
    return name


# A small site publishes its changes within minutes, and a large one daily. It waits for
# the refit, so that its probabilities are those of its votes.
CACHED_SNAPSHOT = caching.CachedComputation(
    "snapshot",
    publish_snapshot,
    follows=refitting.CACHED_CONSENSUS.name,
    rest_factor=1000,
    least_rest=timedelta(minutes=10),
)


def list_snapshots() -> list[Snapshot]:
    """Newest first. The first of each month is kept for good."""
    found, months = [], set()
    for folder in sorted(_root().glob("????-??-??T??????Z")):
        taken_at = datetime.strptime(folder.name, NAME_FORMAT).replace(tzinfo=UTC)
        found.append(Snapshot(folder, taken_at, permanent=folder.name[:7] not in months))
        months.add(folder.name[:7])
    return found[::-1]


def path_of(name: str, file: str) -> Path:
    """`latest` stands for the newest. Only listed names are served, so no path can lead elsewhere."""
    for snapshot in list_snapshots():
        if name in ("latest", snapshot.folder.name) and file in (SUMS, *(f.name for f in snapshot.files)):
            return snapshot.folder / file
    raise NotFound("There is no such file. Older snapshots are thinned to one a month.")


def _root() -> Path:
    return settings.HOME / "snapshots"


def _write(folder: Path, name: str) -> None:
    counts = {}
    with read_snapshot():
        for table, (columns, rows) in exports.TABLES.items():
            for format in ("csv", "jsonl"):
                with gzip.GzipFile(folder / f"{table}.{format}.gz", "wb", compresslevel=5, mtime=0) as stream:
                    counts[table] = write_table(
                        rows(public=True), columns=list(columns), format=format, stream=cast(BinaryIO, stream)
                    )
        sources = list(
            Source.objects.filter(name__in=questions.public_questions().values("source")).order_by("name")
        )
    tables = [(table, columns, counts[table]) for table, (columns, _) in exports.TABLES.items()]
    facts = {
        "name": name,
        "site": settings.SITE_URL,
        "quorum": settings.QUORUM,
        "sources": sources,
        "tables": tables,
    }
    (folder / CARD).write_text(render_to_string("data/card.md", facts), encoding="utf-8")
    sums = []
    for path in sorted(folder.iterdir()):
        with path.open("rb") as written:
            sums.append(f"{hashlib.file_digest(written, 'sha256').hexdigest()}  {path.name}\n")
    (folder / SUMS).write_text("".join(sums))


def _thin() -> None:
    now, days = timezone.now(), set()
    for snapshot in list_snapshots():
        age, day = now - snapshot.taken_at, snapshot.taken_at.date()
        if not (snapshot.permanent or age < KEEP_ALL_FOR or (age < KEEP_DAILY_FOR and day not in days)):
            shutil.rmtree(snapshot.folder, ignore_errors=True)
        days.add(day)
    # What a killed worker left behind.
    for draft in _root().glob(".draft*"):
        if now.timestamp() - draft.stat().st_mtime > timedelta(days=1).total_seconds():
            shutil.rmtree(draft, ignore_errors=True)
