"""Django system checks of the settings. An error stops every start, and `serve` prints the warnings."""

import sqlite3
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.db import Error as DatabaseError
from django.db import connection

from mindpixel.core.errors import Refusal
from mindpixel.corpus.models import Question
from mindpixel.corpus.rules.counting import VOTES_PER_ADDRESS
from mindpixel.upkeep import schema

TAG = "mindpixel"
# The first version with RETURNING, which the rate limits use.
OLDEST_SQLITE = (3, 35)


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    """Report everything that must stop the start. This does not connect to the database."""
    errors: list[CheckMessage] = [
        Error(error.problem, hint=error.hint, id="mindpixel.E001") for error in settings.ENVIRONMENT_ERRORS
    ]
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        errors.append(
            Error(
                f"This Python has SQLite {sqlite3.sqlite_version}, and the site needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later.",
                hint="Use a Python with a newer one, as from `uv python install`, or set DATABASE_URL.",
                id="mindpixel.E002",
            )
        )
    return errors


def check_proxies(**kwargs: Any) -> list[CheckMessage]:
    """Warn if the site must be behind a proxy, since it uses HTTPS, but is set to trust none."""
    if settings.BEHIND_TLS and not settings.PROXIES:
        message = f"All voters will share the proxy's address, so only {VOTES_PER_ADDRESS} count."
        return [Warning(message, hint="Set MINDPIXEL_PROXIES=1.", id="mindpixel.W001")]
    return []


def check_database(**kwargs: Any) -> list[CheckMessage]:
    """Warn if the database cannot be used, or if no vote could count. This never creates or migrates it."""
    is_new = connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    if is_new or check_settings():
        return []
    try:
        if schema.pending_migrations() or not settings.SITE_URL:
            return []
        if Question.objects.filter(anchor_answer__isnull=False).exists():
            return []
    except (DatabaseError, Refusal) as error:
        # Only a warning, so that Django's commands still run where there is no database, as in a build.
        message = f"The database could not be used: {' '.join(str(error).split())}"
        return [Warning(message, hint="Check DATABASE_URL and MINDPIXEL_HOME.", id="mindpixel.W002")]
    message = "There are no anchors, so no vote can count."
    return [Warning(message, hint="Mark some questions as anchors under Moderate.", id="mindpixel.W003")]
