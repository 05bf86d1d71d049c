"""The whole site as one zip file, which either database can load.

It holds `manifest.json`, a JSON array for each row in `tables/NAME.jsonl`, the secret, and the data
folder's lexicon, judge and snapshots under `files/`. The manifest names the migrations that the rows fit,
so a later version can rebuild that schema, load them, and migrate.
"""

import base64
import io
import json
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from mindpixel.core import environment
from mindpixel.core.errors import BadFile, Conflict
from mindpixel.corpus.models import Question
from mindpixel.db import locks
from mindpixel.db.bulk import chunks, insert_rows, update_planner_statistics
from mindpixel.db.transactions import read_snapshot
from mindpixel.mist.models import Battery
from mindpixel.people.models import Person
from mindpixel.upkeep import schema

FORMAT = "mindpixel-backup-1"
KEPT_FILES = ("lexicon.npz", "judge.npz", "snapshots/2*/*")
# The only things that migrations make outside the models' tables.
DROP_SEARCH_INDEX = {"sqlite": "DROP TABLE corpus_search", "postgresql": "DROP FUNCTION corpus_terms"}
Model = type[models.Model]


def back_up(stream: BinaryIO) -> int:
    """Write the backup, and return the number of rows.

    It is safe while the site runs, because all tables are read at one moment. They are read as the applied
    migrations define them, so a database from an earlier version is saved as it is.
    """
    tables: dict[str, dict[str, Any]] = {}
    encode = json.JSONEncoder(default=_to_json, separators=(",", ":")).encode
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with read_snapshot():
            leaves = schema.latest_applied_migrations()
            state = MigrationExecutor(connection).loader.project_state(leaves)
            for name, model in _tables(state.apps).items():
                attributes, count = [field.attname for field in _fields(model)], 0
                with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                    for chunk in chunks(
                        model._base_manager.order_by("pk").values_list(*attributes).iterator(500)
                    ):
                        member.write("".join(encode(row) + "\n" for row in chunk).encode())
                        count += len(chunk)
                tables[name] = {"columns": [field.column for field in _fields(model)], "rows": count}
        # The worker may be thinning the snapshots.
        for path in sorted(path for pattern in KEPT_FILES for path in settings.HOME.glob(pattern)):
            with suppress(FileNotFoundError):
                archive.write(path, f"files/{path.relative_to(settings.HOME).as_posix()}")
        archive.writestr("secret", settings.SECRET_KEY)
        manifest = {
            "format": FORMAT,
            "made_at": timezone.now().isoformat(),
            "migrations": leaves,
            "tables": tables,
        }
        archive.writestr("manifest.json", json.dumps(manifest, indent=1))
    return sum(table["rows"] for table in tables.values())


def holds_data() -> bool:
    tables = connection.introspection.table_names()
    return any(
        model._meta.db_table in tables and model.objects.exists() for model in (Person, Question, Battery)
    )


def restore(path: Path, *, replace: bool = False) -> int:
    """Load all of a backup's rows or none, migrate them if they are older, and return their number.

    The site must be stopped, and its database must be up to date.
    """
    if running := locks.running_server_addresses():
        raise Conflict(f"The site is running at {running[0]}. Stop it and its workers, and restore again.")
    with locks.site_lock(locks.MIGRATING):
        try:
            rows = _load(path, replace)
        finally:
            # This comes last, because a data migration may use the secret and the files as well as the rows.
            # After a failed load it brings the empty tables up to date again.
            call_command("migrate", verbosity=0, skip_checks=True)
    update_planner_statistics()
    return rows


def _load(path: Path, replace: bool) -> int:
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT:
                raise BadFile(f"{path.name} is from a newer Mindpixel. Upgrade, and restore again.")
            if damaged := archive.testzip():
                raise BadFile(
                    f"{path.name} is damaged in {damaged}, so nothing was changed. Use another copy."
                )
            secret = archive.read("secret").decode()
            _load_tables(archive, manifest, replace)
            _load_files(archive, secret)
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError):
        raise BadFile(f"{path.name} is not a whole Mindpixel backup, so nothing was changed.") from None
    return sum(table["rows"] for table in manifest["tables"].values())


def _load_tables(archive: ZipFile, manifest: dict[str, Any], replace: bool) -> None:
    """Give the database the schema that the backup was made from, and replace all of its rows."""
    loader, targets = MigrationExecutor(connection).loader, [tuple(node) for node in manifest["migrations"]]
    if not all(node in loader.graph.nodes for node in targets):
        raise BadFile("This backup is from a newer Mindpixel. Upgrade, and restore again.")
    older = set(targets) != set(loader.graph.leaf_nodes())
    if holds_data() and (older or not replace):
        advice = "" if older else ", or add --replace to discard it"
        raise Conflict(f"This site already holds data. Restore into a new data folder or database{advice}.")
    if older:
        _drop_tables(_tables(loader.project_state().apps))
        MigrationExecutor(connection).migrate(targets)
    tables = _tables(loader.project_state(targets).apps)
    with transaction.atomic():
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))
        for name, table in manifest["tables"].items():
            by_column = {field.column: field for field in _fields(tables[name])}
            fields = [by_column[column] for column in table["columns"]]
            insert_rows(tables[name], table["columns"], _rows(archive, name, fields))
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)


def _drop_tables(names: Iterable[str]) -> None:
    """Remove everything that the migrations made, so that they can run again from the first.

    Migrating backwards would not do: a migration may be irreversible, and on SQLite reversing one can lose
    the triggers of the search index.
    """
    with connection.schema_editor() as editor:
        for name in (*names, "django_migrations"):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
        editor.execute(DROP_SEARCH_INDEX[connection.vendor])


def _load_files(archive: ZipFile, secret: str) -> None:
    (settings.HOME / "secret").touch(mode=0o600)
    (settings.HOME / "secret").write_text(secret, encoding="utf-8")
    if not environment.text("MINDPIXEL_SECRET_KEY"):
        settings.SECRET_KEY = secret
    for member in archive.namelist():
        inside = PurePosixPath(member)
        if ".." not in inside.parts and any(
            fnmatchcase(member, f"files/{pattern}") for pattern in KEPT_FILES
        ):
            target = settings.HOME.joinpath(*inside.parts[1:])
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as stored, target.open("wb") as file:
                shutil.copyfileobj(stored, file)


def _tables(registry: Apps) -> dict[str, Model]:
    found = registry.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def _fields(model: Model) -> "list[models.Field[Any, Any]]":
    return list(model._meta.concrete_fields)


def _to_json(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _rows(archive: ZipFile, name: str, fields: list[Any]) -> Iterator[list[Any]]:
    readers: dict[str, Callable[[Any], Any]] = {
        "DateTimeField": lambda text: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(text)),
        "BinaryField": base64.b64decode,
        "JSONField": json.dumps,
    }
    special = [
        (at, readers[kind])
        for at, field in enumerate(fields)
        if (kind := field.get_internal_type()) in readers
    ]
    with archive.open(f"tables/{name}.jsonl") as member:
        for row in map(json.loads, io.TextIOWrapper(member, "utf-8")):
            for at, read in special:
                if row[at] is not None:
                    row[at] = read(row[at])
            yield row
