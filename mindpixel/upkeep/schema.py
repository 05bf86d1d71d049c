"""Which version the database's schema is, and when it may be migrated."""

from typing import Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from mindpixel.core.errors import Conflict
from mindpixel.db import locks

# An app's label and a migration's name.
MigrationKey = tuple[str, str]


def is_new() -> bool:
    """Return whether no migration has been applied to the database."""
    return not MigrationRecorder(connection).applied_migrations()


def pending_migrations() -> set[MigrationKey]:
    """Return the migrations that have not been applied to the database."""
    loader = _load_migrations()
    return set(loader.graph.nodes) - set(loader.applied_migrations)


def latest_applied_migrations() -> list[MigrationKey]:
    """Return the last applied migration of each app. Together they describe the tables as they are now."""
    loader = _load_migrations()
    applied = set(loader.graph.nodes) & set(loader.applied_migrations)
    superseded = {
        parent.key for key in applied for parent in loader.graph.node_map[key].parents if parent[0] == key[0]
    }
    return sorted(applied - superseded)


def migrate(*, upgrade_postgresql: bool) -> None:
    """Apply the pending migrations. The caller holds the lock `MIGRATING`.

    Other hosts may be using an existing PostgreSQL database, so that also needs `upgrade_postgresql`.
    """
    if not pending_migrations():
        return
    if not (upgrade_postgresql or connection.vendor == "sqlite" or is_new()):
        raise Conflict(
            "The database is from an earlier version. Stop the site, and run `mindpixel migrate` first."
        )
    call_command("migrate", verbosity=0, skip_checks=True)


def refuse_while_served(*, plan: list[Any], **kwargs: Any) -> None:
    """Receive `pre_migrate`, and refuse to change the tables that a running server uses."""
    # A new database is not the one being served, as when a site prepares to move to PostgreSQL.
    if plan and (addresses := locks.running_server_addresses()) and not is_new():
        raise Conflict(
            f"The database must be migrated, but another version is serving it at {addresses[0]}. "
            "Stop that site and its workers, and try again. `mindpixel backup` works without stopping it."
        )


def _load_migrations() -> MigrationLoader:
    """Load the migrations, and refuse a database that a later version has migrated."""
    loader = MigrationLoader(connection)
    for app, name in loader.applied_migrations:
        if app in loader.migrated_apps and (app, name) not in loader.disk_migrations:
            raise Conflict(
                f"The database is from a newer Mindpixel (it has the migration {app}.{name}). "
                "Install that version again, or restore an earlier backup into an empty site."
            )
    return loader
