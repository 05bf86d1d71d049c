"""Connects the system checks and the guard on migrations when Django starts."""

import sys

from django.apps import AppConfig, apps
from django.core.checks import register
from django.db.models.signals import pre_migrate

from mindpixel.core.errors import Refusal


class UpkeepConfig(AppConfig):
    name = "mindpixel.upkeep"

    def ready(self) -> None:
        """Register the checks, and refuse to start with a bad setting.

        Every entry point comes through here, while a WSGI server or Celery would ignore a failed check.
        """
        from mindpixel.upkeep import checks, schema

        register(checks.check_settings, checks.TAG)
        register(checks.check_proxies, checks.TAG)
        register(checks.check_database, checks.TAG)
        pre_migrate.connect(schema.refuse_while_served, sender=apps.get_app_config("corpus"))
        # Django's `check` command runs nothing else, and reports the same errors itself.
        if sys.argv[1:2] != ["check"] and (errors := checks.check_settings()):
            raise Refusal("\n".join(f"{error.msg} {error.hint}" for error in errors))
