"""The report of a class MIST."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from mindpixel.core.batteries import Mindpixel
from mindpixel.mist.rules.people_baseline import PeopleScores, summarize_scores
from mindpixel.mist.rules.scores import PartialScore
from mindpixel.rooms.models import Room
from mindpixel.rooms.queries.reports.tallies import PUBLISHED_ANSWERING_KAPPA, Tally, tally_answers
from mindpixel.rooms.queries.rooms import list_students
from mindpixel.rooms.rules.questionnaires import score_seat

MAX_SPLIT_QUESTIONS = 10
BASELINE_LABELS = {"yes": "Always yes", "no": "Always no", "random": "A coin", "pmi": "PMI-IR"}
# The histogram has bands of this many percentage points. The top band also holds 100%.
BAND_WIDTH = 10
TOP_BAND = 100 - BAND_WIDTH


class QuestionCount(NamedTuple):
    """How many students answered yes and no to one question."""

    item: Mindpixel
    yes: int
    no: int

    @property
    def minority_share(self) -> float:
        return min(self.yes, self.no) / (self.yes + self.no)


class Band(NamedTuple):
    """One bar of the histogram of scores."""

    label: str
    students: int


@dataclass(frozen=True)
class ClassTestReport:
    people: PeopleScores
    unfinished: int
    bands: list[Band]
    agreement: Tally
    questions: list[QuestionCount]
    baselines: list[PartialScore]
    bases: list[str]  # Where the expected answers came from, such as "imported".

    @property
    def largest_band(self) -> int:
        return max(band.students for band in self.bands)

    @property
    def split_questions(self) -> list[QuestionCount]:
        """The questions that divided the class most evenly."""
        split = [question for question in self.questions if question.yes and question.no]
        return sorted(split, key=lambda question: -question.minority_share)[:MAX_SPLIT_QUESTIONS]


def build_class_test_report(room: Room) -> ClassTestReport:
    """Score the students who finished, and measure agreement on the answers of all students."""
    seats = [seat for seat in list_students(room) if seat.answers]
    scores = [score_seat(room, seat) for seat in seats if seat.finished]
    tally = tally_answers("Answering", room, seats, published=PUBLISHED_ANSWERING_KAPPA)
    return ClassTestReport(
        people=summarize_scores([student.score for student in scores]),
        unfinished=len(seats) - len(scores),
        bands=_build_histogram(scores),
        agreement=tally,
        questions=[
            QuestionCount(item, yes, no)
            for item, (yes, no) in zip(room.mindpixels, tally.counts, strict=True)
        ],
        baselines=[
            PartialScore(BASELINE_LABELS.get(name, name), correct, len(room.items))
            for name, correct in room.baselines
        ],
        bases=sorted({item.basis for item in room.mindpixels}),
    )


def _build_histogram(scores: list[PartialScore]) -> list[Band]:
    """Return the bands from the top one down to the lowest that holds a student."""
    percentages = [100 * score.correct // score.size for score in scores]
    students = Counter(min(percentage - percentage % BAND_WIDTH, TOP_BAND) for percentage in percentages)
    bands = []
    for start in range(TOP_BAND, min(students, default=TOP_BAND) - 1, -BAND_WIDTH):
        end = 100 if start == TOP_BAND else start + BAND_WIDTH - 1
        bands.append(Band(f"{start}–{end}%", students[start]))
    return bands
