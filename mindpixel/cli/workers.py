"""The `worker` and `beat` commands, which run Celery."""

import argparse

from mindpixel.cli.common import Commands, add_command, open_site
from mindpixel.core import environment
from mindpixel.core.errors import Refusal


def add_commands(commands: Commands) -> None:
    """Add the `worker` and `beat` commands."""
    parser = add_command(commands, "worker", worker)
    parser.add_argument("--concurrency", type=int, default=2, help="tasks at once (default: %(default)s)")
    add_command(commands, "beat", beat)


def worker(options: argparse.Namespace) -> None:
    """Run a Celery worker. Needs REDIS_URL; start any number."""
    _run_celery("worker", f"--concurrency={options.concurrency}", "--without-gossip", "--without-mingle")


def beat(options: argparse.Namespace) -> None:
    """Run Celery's beat, which tells workers when to look for work. Needs REDIS_URL; start one."""
    _run_celery("beat")


def _run_celery(*arguments: str) -> None:
    if not environment.read_text("REDIS_URL"):
        raise Refusal("Set REDIS_URL first. Without it, `mindpixel serve` does this work itself.")
    open_site(migrate=True)
    from django.db import connections

    from worker.celery import app

    connections.close_all()
    app.start([*arguments, "--loglevel=WARNING"])
