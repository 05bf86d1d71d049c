"""Comparing the artificial judge with the students of a game."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from django.conf import settings

from mindpixel.core.errors import Refusal
from mindpixel.judge import lsa, trained
from mindpixel.mist.rules.scores import PartialScore
from mindpixel.rooms.models import Format, Room
from mindpixel.rooms.queries.reports.records import Record

# The artificial judge calls a single witness human from this probability upwards.
HUMAN_THRESHOLD = 0.5


class MeanCosine(NamedTuple):
    """How close in meaning one agent's answers were to their questions."""

    agent: str
    mean: float
    conversations: int


@dataclass
class ArtificialReport:
    """The parts that need a lexicon or a trained judge stay empty if the site has none."""

    advice: list[str] = field(default_factory=list)  # How to get whichever of the two is missing.
    cosines: list[MeanCosine] = field(default_factory=list)
    model: dict[str, Any] | None = None
    notice: str = ""
    seen_in_training: int = 0
    scores: dict[str, trained.Score] = field(default_factory=dict)  # The keys are conversation ids.
    accuracy: list[PartialScore] = field(default_factory=list)


def build_artificial_report(room: Room, records: list[Record]) -> ArtificialReport:
    """Score the conversations that count, except those that the artificial judge was trained on."""
    report = ArtificialReport()
    played = [record for record in records if record.has_transcript]
    lsa_judge = None
    try:
        lsa_judge = lsa.load_lsa_judge(settings.HOME)
        report.cosines = _average_cosines(played, lsa_judge)
    except Refusal as refusal:
        report.advice.append(refusal.detail)
    try:
        model = trained.load_trained_judge(settings.HOME / trained.DEFAULT_FILE)
    except Refusal as refusal:
        report.advice.append(refusal.detail)
        return report
    unseen = [record for record in played if not model.trained_on(record.transcript)]
    report.model = model.description
    report.notice = model.notice(lsa_judge)
    report.seen_in_training = len(played) - len(unseen)
    report.scores = {record.conversation.pk: model.score(record.transcript, lsa_judge) for record in unseen}
    report.accuracy = _compare_accuracy(room, unseen, report.scores)
    return report


def _compare_accuracy(
    room: Room, records: list[Record], scores: dict[str, trained.Score]
) -> list[PartialScore]:
    """Count the right verdicts of the students and of the artificial judge, where both gave one."""
    by_meeting: dict[tuple[int, int], list[tuple[float, Record]]] = defaultdict(list)
    for record in records:
        conversation = record.conversation
        chance_human = scores[conversation.pk].human
        if record.called_human is not None and chance_human is not None:
            by_meeting[conversation.judge_id, conversation.round].append((chance_human, record))
    side_by_side = room.format == Format.THREE_PARTY
    meetings = [sides for sides in by_meeting.values() if len(sides) == (2 if side_by_side else 1)]
    if not meetings:
        return []
    students_right = model_right = 0
    for sides in meetings:
        # With two witnesses it makes one choice, as the student does: the likelier one is the person.
        chance_human, record = max(sides, key=lambda side: side[0])
        called_human = side_by_side or chance_human >= HUMAN_THRESHOLD
        students_right += record.judged_right
        model_right += called_human == (not record.agent)
    return [
        PartialScore("The students", students_right, len(meetings)),
        PartialScore("The artificial judge", model_right, len(meetings)),
    ]


def _average_cosines(records: list[Record], lsa_judge: lsa.LsaJudge) -> list[MeanCosine]:
    """Return each agent's mean cosine between question and answer, highest first."""
    by_agent: dict[str, list[float]] = defaultdict(list)
    for record in records:
        if (cosine := lsa_judge.humanness(record.transcript)) is not None:
            by_agent[record.agent or "People"].append(cosine)
    means = [MeanCosine(agent, fmean(cosines), len(cosines)) for agent, cosines in by_agent.items()]
    return sorted(means, key=lambda row: -row.mean)
