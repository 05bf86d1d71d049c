"""Geometry for the SVG charts. Positions are percentages where they can be, so text keeps its size."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from math import ceil, sqrt
from typing import Any

from django import template

from mindpixel.mist.queries.people_scores import PeopleScores

register = template.Library()

CELL = 10
# Each kind has its own shape, so that colour is never the only signal.
_SQUARE, _DOT = "m1 1h8v8h-8z", "m1 5a4 4 0 1 0 8 0a4 4 0 1 0-8 0"
_SHAPES = {
    "yes": _SQUARE,
    "no": _DOT,
    "faint-yes": "m2 2h6v6h-6z",
    "faint-no": "m2 5a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "open": "m1.7 1.7h6.6v6.6h-6.6z",
    "contested": "m1 9l4-8l4 8z",
}


@register.filter
def along(share: float) -> str:
    return f"{100 * share:.2f}%"


@register.inclusion_tag("components/mosaic.html")
def mosaic(cells: Sequence[tuple[int, str]]) -> dict[str, Any]:
    columns = max(24, ceil(sqrt(len(cells) * 1.6)))
    paths: dict[str, list[str]] = defaultdict(list)
    for place, (_, kind) in enumerate(cells):
        row, column = divmod(place, columns)
        paths[kind].append(f"M{column * CELL} {row * CELL}{_SHAPES[kind]}")
    return {
        "columns": columns,
        "width": columns * CELL,
        "height": ceil(len(cells) / columns) * CELL,
        "paths": {kind: "".join(shapes) for kind, shapes in paths.items()},
        "ids": " ".join(str(question_id) for question_id, _ in cells),
        "size": len(cells),
    }


@register.inclusion_tag("components/score_line.html")
def score_line(people: PeopleScores, *rows: Any) -> dict[str, Any]:
    """Each row has a `label`, a `score` and an `interval`."""
    shown = [row for row in rows if row]
    bands = Counter(round(score * 20) / 20 for score in people.scores)
    tallest = max(bands.values(), default=1)
    axis = 30 + 56 * len(shown) + (56 if bands else 0)
    return {
        "rows": [(row, 62 + 56 * place) for place, row in enumerate(shown)],
        "people": people,
        "bands": [(share, axis - max(2, round(30 * n / tallest))) for share, n in bands.items()],
        "axis": axis,
        "ticks": (0, 0.25, 0.5, 0.75, 1),
    }


@register.inclusion_tag("components/growth.html")
def growth(days: Sequence[dict[str, Any]], what: str) -> dict[str, Any]:
    """A running total as steps, on a time axis that starts the day before the first entry."""
    dates = [date.fromisoformat(day["date"]) for day in days]
    span, top = (dates[-1] - dates[0]).days + 1, days[-1][what]
    steps = "".join(
        f"H{100 * ((when - dates[0]).days + 0.5) / span:.2f}V{100 - 100 * day[what] / (top or 1):.2f}"
        for when, day in zip(dates, days, strict=True)
    )
    return {"path": f"M0 100{steps}H100", "top": top, "what": what, "first": dates[0], "last": dates[-1]}


@register.inclusion_tag("components/bar.html")
def bar(solid: float, whole: float, most: int, kind: str = "faint") -> dict[str, Any]:
    """A part drawn over its whole, out of `most`. The numbers stand beside it as text."""
    return {"solid": solid / (most or 1), "whole": whole / (most or 1), "kind": kind}


@register.filter
def label_anchor(share: float) -> str:
    """A label near an end of the line grows towards the middle."""
    return "end" if share > 0.75 else "start" if share < 0.25 else "middle"
