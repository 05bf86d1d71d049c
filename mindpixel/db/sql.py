"""Running a raw SQL statement, where the ORM cannot express it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection


def fetch_rows(statement: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
    """Run the statement, and return all the rows that it gives."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()
