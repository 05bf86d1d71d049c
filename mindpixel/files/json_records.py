"""JSON values as records."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from mindpixel.core.errors import BadFile, Refusal
from mindpixel.files.grid import filled, grid_records
from mindpixel.files.json_values import Value
from mindpixel.files.layout import Layout
from mindpixel.files.limits import HEAD_ROWS
from mindpixel.files.rows import GridRow, Record, Rejected, quoted


def json_records(values: Iterator[Value | Rejected], layout: Layout) -> Iterator[Record | Rejected]:
    head = list(islice(values, HEAD_ROWS))
    sample = [value[2] for value in head if not isinstance(value, Rejected)]
    objects = [value for value in sample if isinstance(value, dict)]
    values = chain(head, values)
    if objects:
        keys = list(islice(dict.fromkeys(chain.from_iterable(objects)), 500))
        if not layout.score(keys):
            raise layout.missing(keys)
        layout.check_unnamed_answers(keys, [[_cell(row.get(key)) for key in keys] for row in objects])
        yield from _objects(values, layout)
    elif any(isinstance(value, list) and filled(map(_cell, value)) for value in sample):
        yield from _arrays(values, layout)
    elif layout.headerless and any(isinstance(value, str) and not value.isdigit() for value in sample):
        yield from _objects(map(_as_question, values), layout)
    elif head:
        raise BadFile('The file holds no valid JSON rows: write each as {"column": "value"}.')


def _as_question(value: Value | Rejected) -> Value | Rejected:
    return value if isinstance(value, Rejected) else (value[0], value[1], {"question": value[2]})


def _objects(values: Iterator[Value | Rejected], layout: Layout) -> Iterator[Record | Rejected]:
    @lru_cache(maxsize=64)
    def keys_of(header: tuple[str, ...]) -> list[str | None]:
        return [header[i] if i >= 0 else None for i in layout.positions(header)]

    for value in values:
        if isinstance(value, Rejected):
            yield value
            continue
        line, place, row = value
        try:
            if not isinstance(row, dict):
                raise Refusal("The row is not a JSON object.")
            yield line, place, [key and _field(key, row[key]) for key in keys_of(tuple(row))]
        except Refusal as refusal:
            yield Rejected(line, place + refusal.detail)


def _arrays(values: Iterator[Value | Rejected], layout: Layout) -> Iterator[Record | Rejected]:
    rejected: list[Rejected] = []

    def rows() -> Iterator[GridRow]:
        for value in values:
            if isinstance(value, Rejected):
                rejected.append(value)
            elif not isinstance(value[2], list):
                rejected.append(Rejected(value[0], value[1] + "The row is not a JSON array like the others."))
            elif filled(cells := [_cell(cell) for cell in value[2]]):
                yield value[0], cells

    yield from grid_records(rows(), layout)
    yield from rejected


def _field(key: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and key.lower() == "validations":
        return ",".join(map(_cell, value))
    if isinstance(value, list | dict):
        raise Refusal(f"The field {quoted(key)} holds a list or an object, not a single value.")
    return _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, str) else ""
