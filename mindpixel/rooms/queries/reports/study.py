"""The report of a judging study, which repeats that of Łupkowski and Jurowska (2019).

The study has two arms. The answerers answer each question, and the raters rate an answer that is supplied.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mindpixel.core.batteries import Mindpixel
from mindpixel.rooms.models import Response, Role, Room, Seat
from mindpixel.rooms.queries.reports.tallies import (
    PUBLISHED_ANSWERING_KAPPA,
    PUBLISHED_RATING_KAPPA,
    Tally,
    tally_answers,
)
from mindpixel.rooms.queries.rooms import list_students
from mindpixel.rooms.rules.questionnaires import (
    AGREEING_RATINGS,
    BACKGROUND_QUESTIONS,
    NEUTRAL_RATING,
    RATINGS,
)


class OptionCount(NamedTuple):
    """How many subjects in each arm chose one option of a background question."""

    option: str
    raters: int
    answerers: int


@dataclass(frozen=True)
class StudyReport:
    arms: list[Tally]
    recounts: list[Tally]  # The two arms again, and then the ratings reduced to two categories.
    unfinished: int
    comments: list[tuple[Mindpixel, list[Response]]]
    background: dict[str, list[OptionCount]]


def build_study_report(room: Room) -> StudyReport:
    """Measure the agreement in each arm. Everyone who gave an answer counts, even if they did not finish."""
    students = list(list_students(room))
    subjects = [seat for seat in students if any(response.answer is not None for response in seat.responses)]
    answerers = [seat for seat in subjects if seat.role == Role.ANSWERER]
    raters = [seat for seat in subjects if seat.role == Role.RATER]
    answering = tally_answers("Answering", room, answerers, published=PUBLISHED_ANSWERING_KAPPA)
    rating = tally_answers(
        "Rating a supplied answer", room, raters, categories=list(RATINGS), published=PUBLISHED_RATING_KAPPA
    )
    agreeing = tally_answers("Rating: agree against disagree", room, raters, categorize=_agrees)
    implied = tally_answers(
        "Rating: the yes or no implied", room, raters, categorize=partial(_get_implied_answer, room)
    )
    return StudyReport(
        arms=[rating, answering],
        recounts=[answering, rating, agreeing, implied],
        unfinished=sum(not seat.finished for seat in subjects),
        comments=_collect_comments(room, students),
        background=_count_background(raters, answerers) if room.asks_background else {},
    )


def _agrees(response: Response) -> bool | None:
    """Return whether a rating agrees with the supplied answer, or None if it is neutral or was skipped."""
    if response.answer in (None, NEUTRAL_RATING):
        return None
    return response.answer in AGREEING_RATINGS


def _get_implied_answer(room: Room, response: Response) -> bool | None:
    """Return the rater's own answer to the question. For example, to disagree with "no" implies yes."""
    agrees = _agrees(response)
    return None if agrees is None else agrees == room.mindpixels[response.item].answer


def _collect_comments(room: Room, seats: list[Seat]) -> list[tuple[Mindpixel, list[Response]]]:
    """Return the responses that have a comment, by item. The item with the most comments comes first."""
    commented = [response for seat in seats for response in seat.responses if response.comment]
    by_item: dict[Mindpixel, list[Response]] = defaultdict(list)
    for response in sorted(commented, key=lambda response: response.item):
        by_item[room.mindpixels[response.item]].append(response)
    return sorted(by_item.items(), key=lambda entry: -len(entry[1]))


def _count_background(raters: list[Seat], answerers: list[Seat]) -> dict[str, list[OptionCount]]:
    tables = {}
    for name, question in BACKGROUND_QUESTIONS.items():
        by_raters = Counter(seat.survey.get(name) for seat in raters if seat.survey)
        by_answerers = Counter(seat.survey.get(name) for seat in answerers if seat.survey)
        tables[question.label] = [
            OptionCount(option, by_raters[option], by_answerers[option]) for option in question.options
        ]
    return tables
