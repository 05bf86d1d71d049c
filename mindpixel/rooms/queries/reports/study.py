"""The class MIST, and the judging study of Łupkowski and Jurowska (2019)."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mindpixel.core import agreement
from mindpixel.core.batteries import Mindpixel
from mindpixel.mist.queries.people_scores import summarize_scores
from mindpixel.mist.queries.results import PartialScore
from mindpixel.rooms.actions.answering import BACKGROUND, RATINGS
from mindpixel.rooms.models import Response, Role, Room, Seat
from mindpixel.rooms.queries import rooms

MAX_SPLITS = 10
MIN_SUBJECTS = 3
BASELINES = {"yes": "Always yes", "no": "Always no", "random": "A coin", "pmi": "PMI-IR"}
YES_NO = (True, False)


@dataclass(frozen=True)
class Row:
    """One way of counting one arm's answers."""

    title: str
    subjects: int
    counts: list[list[int]]
    published: float | None = None

    @cached_property
    def figures(self) -> agreement.Agreement:
        return agreement.measure(self.counts if self.subjects >= MIN_SUBJECTS else [])

    @property
    def label(self) -> str:
        if self.subjects < MIN_SUBJECTS:
            return f"It needs {MIN_SUBJECTS} people."
        kappa = self.figures.fleiss_kappa
        return kappa.reason if kappa.value is None else agreement.label(kappa.value)


class Split(NamedTuple):
    item: Mindpixel
    yes: int
    no: int


def score(room: Room, seat: Seat) -> PartialScore:
    items = room.mindpixels
    return PartialScore(
        str(seat), sum(one.answer is items[one.item].answer for one in seat.responses), len(items)
    )


def class_test(room: Room) -> dict[str, Any]:
    """Scores are those of students who finished. Agreement uses every answer."""
    seats = [seat for seat in rooms.students(room) if seat.answers]
    scores = [score(room, seat) for seat in seats if seat.finished]
    counts = _counts(room, seats, YES_NO)
    splits = [Split(item, *row) for item, row in zip(room.mindpixels, counts, strict=True)]
    bands = Counter(min(10 * one.correct // one.size, 9) for one in scores)
    return {
        "people": summarize_scores([one.score for one in scores]),
        "unfinished": len(seats) - len(scores),
        "bands": [
            (f"{10 * band}–{10 * band + 9 + band // 9}%", bands[band])
            for band in range(9, min(bands, default=9) - 1, -1)
        ],
        "tallest": max(bands.values(), default=0),
        "agreement": Row("Answering", len(seats), counts),
        "splits": sorted(
            (split for split in splits if split.yes and split.no),
            key=lambda split: -min(split.yes, split.no) / (split.yes + split.no),
        )[:MAX_SPLITS],
        "tallies": splits,
        "baselines": [
            PartialScore(BASELINES.get(name, name), correct, len(room.items))
            for name, correct in room.baselines
        ],
        "bases": sorted({item.basis for item in room.mindpixels}),
    }


def study(room: Room) -> dict[str, Any]:
    """N counts everyone who gave an answer, finished or not."""
    seats = [seat for seat in rooms.students(room) if any(one.answer is not None for one in seat.responses)]
    answerers, raters = ([seat for seat in seats if seat.role == arm] for arm in (Role.ANSWERER, Role.RATER))

    def agrees(response: Response) -> bool | None:
        return None if response.answer in (None, 3) else response.answer in (1, 2)

    def implied(response: Response) -> bool | None:
        return None if agrees(response) is None else agrees(response) == room.mindpixels[response.item].answer

    def row(title: str, arm: list[Seat], counts: list[list[int]], published: float | None = None) -> Row:
        return Row(title, len(arm), counts, published)

    comments: dict[Mindpixel, list[Response]] = {}
    for response in sorted(
        (one for seat in rooms.students(room) for one in seat.responses if one.comment),
        key=lambda one: one.item,
    ):
        comments.setdefault(room.mindpixels[response.item], []).append(response)
    arms = [
        row("Rating a supplied answer", raters, _counts(room, raters, list(RATINGS)), 0.05),
        row("Answering", answerers, _counts(room, answerers, YES_NO), 0.79),
    ]
    return {
        "arms": arms,
        "recounts": [
            *arms[::-1],
            row("Rating: agree against disagree", raters, _counts(room, raters, YES_NO, agrees)),
            row("Rating: the yes or no implied", raters, _counts(room, raters, YES_NO, implied)),
        ],
        "unfinished": sum(not seat.finished for seat in seats),
        "comments": sorted(comments.items(), key=lambda pair: -len(pair[1])),
        "background": {
            question: [
                (
                    option,
                    *(
                        sum((seat.survey or {}).get(name) == option for seat in arm)
                        for arm in (raters, answerers)
                    ),
                )
                for option in options
            ]
            for name, (question, options) in BACKGROUND.items()
            if room.asks_background
        },
    }


def _counts(
    room: Room,
    seats: Sequence[Seat],
    categories: Sequence[Hashable],
    read: Callable[[Response], Hashable] = lambda response: response.answer,
) -> list[list[int]]:
    """A row for each item, and a column for each category."""
    tally = Counter((response.item, read(response)) for seat in seats for response in seat.responses)
    return [[tally[item, category] for category in categories] for item in range(len(room.items))]
