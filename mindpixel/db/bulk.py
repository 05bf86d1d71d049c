"""Helpers for work on many rows."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")

# Small enough that SQLite's one writer is soon free again.
CHUNK_SIZE = 500


def chunks(items: Iterable[T], size: int = CHUNK_SIZE) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def update_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds the fields' values and then the primary key. `bulk_update` is many times slower."""
    quote, meta = connection.ops.quote_name, model._meta
    assignments = ", ".join(f"{quote(field)} = %s" for field in fields)
    statement = f"UPDATE {quote(meta.db_table)} SET {assignments} WHERE {quote(meta.pk.column)} = %s"
    for chunk in chunks(rows):
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(statement, chunk)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Values as the database takes them. This skips making a model instance for each row."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, fields))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            for chunk in chunks(rows):
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", chunk)


def insert_instances(model: type[models.Model], instances: Iterable[models.Model]) -> None:
    """Like `bulk_create` but several times faster, for plain columns and times. It sets no ids."""
    columns = [field.attname for field in model._meta.concrete_fields if not field.primary_key]
    adapt = connection.ops.adapt_datetimefield_value
    rows = map(attrgetter(*columns), instances)
    insert_rows(
        model, columns, ([adapt(v) if isinstance(v, datetime) else _plain(v) for v in row] for row in rows)
    )


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, models.Choices) else value


def update_planner_statistics() -> None:
    """After a bulk load, or the planner goes on taking the tables for small."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE corpus_question, corpus_vote, corpus_voter, people_person")
