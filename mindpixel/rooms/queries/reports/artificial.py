"""Comparing the artificial judge with the students of a game."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from django.conf import settings

from mindpixel.core.errors import Refusal
from mindpixel.judge import held_out, lsa, trained
from mindpixel.mist.rules.scores import PartialScore
from mindpixel.rooms.models import Room
from mindpixel.rooms.queries.reports.artificial_verdicts import decide_verdicts, list_judged_by_both
from mindpixel.rooms.queries.reports.cross_validation import CrossValidation, cross_validate_room
from mindpixel.rooms.queries.reports.records import Record

# The artificial judge calls a single witness human from this probability upwards.
HUMAN_THRESHOLD = 0.5
MAX_CACHED_ROOMS = 20


class MeanCosine(NamedTuple):
    """How close in meaning one agent's answers were to their questions."""

    agent: str
    mean: float
    conversations: int


@dataclass
class ArtificialReport:
    """A trained judge fills `model` and the fields after it. Without one, there is `cross_validation`."""

    advice: tuple[str, ...]  # How to get a lexicon or a trained judge, if the site has none.
    cosines: list[MeanCosine] = field(default_factory=list)
    cross_validation: CrossValidation | None = None  # This stays None if there is too little data.
    model: dict[str, Any] | None = None
    notice: str = ""
    seen_in_training: int = 0
    scores: dict[str, trained.Score] = field(default_factory=dict)  # The keys are conversation ids.
    accuracy: list[PartialScore] = field(default_factory=list)

    min_conversations = held_out.MIN_CONVERSATIONS
    min_groups = held_out.MIN_GROUPS


# Each room's latest report in this process, by the room's id, with the inputs that it was computed from.
_cache: dict[int, tuple[object, ArtificialReport]] = {}
_computing_lock = threading.Lock()


def build_artificial_report(room: Room, records: list[Record]) -> ArtificialReport:
    """Judge the conversations that count and that nobody has erased.

    A whole class opens the report at once, so the first request computes it and the others wait for that.
    """
    played = [record for record in records if record.has_transcript]
    advice = []
    lsa_judge = model = None
    try:
        lsa_judge = lsa.load_lsa_judge(settings.HOME)
    except Refusal as refusal:
        advice.append(refusal.detail)
    try:
        model = trained.load_trained_judge(settings.HOME / trained.DEFAULT_FILE)
    except Refusal as refusal:
        advice.append(refusal.detail)
    # A message that is not erased never changes, so the number of messages stands for their words.
    states = [(record.conversation.pk, len(record.messages), record.called_human) for record in played]
    inputs = (states, advice, model, lsa_judge and lsa_judge.space.checksum)
    if report := _get_cached(room, inputs):
        return report
    with _computing_lock:
        if report := _get_cached(room, inputs):
            return report
        report = ArtificialReport(tuple(advice), _average_cosines(played, lsa_judge) if lsa_judge else [])
        if model:
            _add_trained_scores(report, room, played, model, lsa_judge)
        else:
            report.cross_validation = cross_validate_room(room, played)
        _cache[room.pk] = (inputs, report)
        if len(_cache) > MAX_CACHED_ROOMS:
            del _cache[next(iter(_cache))]
    return report


def _get_cached(room: Room, inputs: object) -> ArtificialReport | None:
    cached_inputs, report = _cache.get(room.pk, (None, None))
    return report if cached_inputs == inputs else None


def _add_trained_scores(
    report: ArtificialReport,
    room: Room,
    played: list[Record],
    model: trained.TrainedJudge,
    lsa_judge: lsa.LsaJudge | None,
) -> None:
    """Score the conversations that the judge was not trained on, and compare it with the students."""
    unseen = [record for record in played if not model.trained_on(record.transcript)]
    report.model = model.description
    report.notice = model.notice(lsa_judge)
    report.seen_in_training = len(played) - len(unseen)
    report.scores = {record.conversation.pk: model.score(record.transcript, lsa_judge) for record in unseen}
    margins = {
        pk: score.human - HUMAN_THRESHOLD for pk, score in report.scores.items() if score.human is not None
    }
    called_human = decide_verdicts(room, unseen, margins)
    # In a three-party game the verdicts on the two sides are one decision, so only the first side counts.
    decisions = [
        record for record in list_judged_by_both(unseen, called_human) if not record.conversation.side
    ]
    if decisions:
        model_right = sum(called_human[record.conversation.pk] == (not record.agent) for record in decisions)
        report.accuracy = [
            PartialScore("The students", sum(record.judged_right for record in decisions), len(decisions)),
            PartialScore("The artificial judge", model_right, len(decisions)),
        ]


def _average_cosines(records: list[Record], lsa_judge: lsa.LsaJudge) -> list[MeanCosine]:
    """Return each agent's mean cosine between question and answer, highest first."""
    by_agent: dict[str, list[float]] = defaultdict(list)
    for record in records:
        if (cosine := lsa_judge.humanness(record.transcript)) is not None:
            by_agent[record.agent or "People"].append(cosine)
    means = [MeanCosine(agent, fmean(cosines), len(cosines)) for agent, cosines in by_agent.items()]
    return sorted(means, key=lambda row: -row.mean)
