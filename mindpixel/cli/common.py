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
from mindpixel.files.replacing import replacing
from mindpixel.files.rows import Progress, Rejected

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
    """Set up Django and make the database ready.

    A SQLite database or a new one is always migrated, and any other only with `migrate`. None is migrated
    while a server is using it.
    """
    set_up_django()
    from mindpixel.db import locks
    from mindpixel.upkeep import schema

    # Processes that start together must not all migrate.
    with locks.site_lock(locks.MIGRATING, wait=False) as held:
        if held:
            return schema.migrate(upgrade_postgresql=migrate)
    say("Waiting for another process that is checking, migrating or restoring the database.")
    with locks.site_lock(locks.MIGRATING):
        schema.migrate(upgrade_postgresql=migrate)


def print_warnings() -> None:
    """Print what the site's own system checks find, as `manage.py check` does."""
    from django.core.checks import run_checks

    from mindpixel.upkeep.checks import TAG

    for warning in sorted(run_checks(tags=[TAG]), key=str):
        say(f"Warning: {warning.msg} {warning.hint}")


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
