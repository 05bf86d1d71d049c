"""Reading many rows into arrays."""

from typing import Any

import numpy as np
from django.db import connection, models
from django.db.models import QuerySet
from django.db.models.functions import Cast
from numpy.typing import NDArray

from mindpixel.db.transactions import read_snapshot


def to_array(rows: QuerySet[Any, Any], dtype: Any) -> NDArray[Any]:
    """Read the rows of a `values_list` query into an array.

    They are read in chunks and without the ORM's work on each row, since ten million votes as a list of
    tuples would take 2 GB.
    """
    statement, parameters = rows.query.sql_with_params()
    parts = []
    with read_snapshot(), connection.chunked_cursor() as cursor:
        cursor.execute(statement, parameters)
        while chunk := cursor.fetchmany(5000):
            parts.append(np.array(chunk, dtype))
    return np.concatenate(parts) if parts else np.empty(0, dtype)


def as_number(field: str) -> Cast:
    """Return a boolean field as 0 or 1, for arithmetic in SQL."""
    return Cast(field, models.IntegerField())
