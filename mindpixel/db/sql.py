"""Plain SQL, for the few statements that every vote, draw and grading runs.

The ORM takes several times longer to build one of these than the database takes to run it.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)
Parameters = Sequence[Any] | Mapping[str, Any]


def first(model: type[Row], statement: str, parameters: Parameters) -> Row | None:
    found = list(model._default_manager.raw(statement, parameters))
    return found[0] if found else None


def rows(statement: str, parameters: Parameters = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()


def execute(statement: str, parameters: Parameters) -> int:
    """Returns the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.rowcount


def insert(row: Row) -> Row:
    """Save a new row that has its primary key already."""
    fields = row._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    execute(
        f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(values))})", values
    )
    row._state.adding, row._state.db = False, connection.alias
    return row


def id_list(ids: Iterable[int]) -> str:
    """For `IN (…)`. Whole numbers need no quoting, and binding a hundred of them is slow."""
    return ",".join(f"{pk:d}" for pk in ids) or "NULL"


def moment(time: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(time)


def for_update() -> str:
    """SQLite has no row locks, and needs none: its transactions take turns."""
    return "" if connection.vendor == "sqlite" else " FOR NO KEY UPDATE"
