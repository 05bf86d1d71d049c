"""Counting a group's answers and measuring their agreement, for the class test and the study."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mindpixel.core import agreement
from mindpixel.rooms.models import Response, Room, Seat

MIN_SUBJECTS = 3
YES_NO = (True, False)
# These are the values of Fleiss' kappa in Łupkowski and Jurowska (2019).
PUBLISHED_ANSWERING_KAPPA = 0.79
PUBLISHED_RATING_KAPPA = 0.05


@dataclass(frozen=True)
class Tally:
    """One group's answers, counted in one way."""

    title: str
    subjects: int
    counts: list[list[int]]  # It has a row for each item and a column for each category.
    published: float | None = None  # The kappa that the published study found for this way of counting.

    @cached_property
    def figures(self) -> agreement.Agreement:
        return agreement.measure(self.counts if self.subjects >= MIN_SUBJECTS else [])

    @property
    def label(self) -> str:
        """The strength of the agreement in words, or the reason why it cannot be measured."""
        if self.subjects < MIN_SUBJECTS:
            return f"It needs {MIN_SUBJECTS} people."
        kappa = self.figures.fleiss_kappa
        return kappa.reason if kappa.value is None else agreement.label(kappa.value)


def tally_answers(
    title: str,
    room: Room,
    seats: Sequence[Seat],
    *,
    categories: Sequence[Hashable] = YES_NO,
    categorize: Callable[[Response], Hashable] = lambda response: response.answer,
    published: float | None = None,
) -> Tally:
    """Count the responses to each item by category. A response in none of the categories is left out."""
    totals = Counter((response.item, categorize(response)) for seat in seats for response in seat.responses)
    counts = [[totals[item, category] for category in categories] for item in range(len(room.items))]
    return Tally(title, len(seats), counts, published)
