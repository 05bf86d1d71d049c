"""What commands share: opening the site, and talking on standard error."""

import argparse
import os
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import django
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from mindpixel.core.errors import Refusal
from mindpixel.core.files.replacing import replacing
from mindpixel.core.files.rows import Progress, Rejected

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction

MAX_REJECTIONS_SHOWN = 1000


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    """A command whose help is its function's docstring."""
    summary = (run.__doc__ or "").partition("\n")[0].replace("%", "%%")
    parser = commands.add_parser(name, help=summary, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    return commands.add_parser(name, help=summary, description=summary).add_subparsers(
        metavar="WHAT", required=True
    )


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mindpixel.settings")
    django.setup()


def open_site(*, migrate: bool = False) -> None:
    """Make the database ready. The embedded one is always migrated; a shared one when new, or if asked."""
    set_up_django()
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from mindpixel.upkeep import locks

    # Processes that start together must not all migrate.
    with locks.exclusively(locks.MIGRATING):
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if not (migrate or connection.vendor == "sqlite" or not executor.loader.applied_migrations):
            raise Refusal("The database is from an earlier version. Run `mindpixel migrate` first.")
        call_command("migrate", verbosity=0, skip_checks=True)


def print_warnings() -> None:
    for warning in _warnings():
        say(f"Warning: {warning}")


def _warnings() -> Iterator[str]:
    """Settings under which a public site would run, but no vote could settle anything."""
    from django.conf import settings

    from mindpixel.corpus.models import Question

    if settings.BEHIND_TLS and not settings.PROXIES:
        yield "all voters will share the proxy's address, so only two count. Set MINDPIXEL_PROXIES=1."
    if settings.SITE_URL and not Question.objects.filter(anchor_answer__isnull=False).exists():
        yield "there are no anchors, so no vote can count. Mark some questions as anchors under Moderate."


def own_command() -> str:
    """How to call this program from another terminal, where its environment may not be active."""
    program = shutil.which("mindpixel", path=Path(sys.executable).parent)
    return shlex.join([program] if program else [sys.executable, "-m", "mindpixel"])


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line every few seconds."""
    console = Console(stderr=True)
    columns = TextColumn(label), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task, last_line = bar.add_task(label, total=None), time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal last_line
            bar.update(task, completed=done, total=total or None)
            if bar.disable and total and time.monotonic() > last_line + 3:
                last_line = time.monotonic()
                say(f"{label}: {done / total:.0%}")

        yield report


def name_rejected(path: Path, rejected: Sequence[Rejected]) -> None:
    for row in rejected[:MAX_REJECTIONS_SHOWN]:
        say(f"{path.name}, line {row.line}: {row.cause}")
    if len(rejected) > MAX_REJECTIONS_SHOWN:
        say(f"… and {len(rejected) - MAX_REJECTIONS_SHOWN:,} more rejected rows.")


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is complete, so a failure keeps what was there."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    with replacing(path, mode) as file:
        yield file
