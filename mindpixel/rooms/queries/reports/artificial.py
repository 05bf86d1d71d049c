"""The artificial judge, set beside a game's students."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from django.conf import settings

from mindpixel.core.errors import Refusal
from mindpixel.judge import lsa, trained
from mindpixel.mist.queries.results import PartialScore
from mindpixel.rooms.models import Format, Room
from mindpixel.rooms.queries.reports.game import Record


def report(room: Room, held: list[Record]) -> dict[str, Any]:
    """`advice` says how to get whichever of the lexicon and the model is missing."""
    played = [record for record in held if not record.void]
    found: dict[str, Any] = {"advice": [], "scores": {}}
    space = None
    try:
        space = lsa.load(settings.HOME)
        found["cosines"] = _cosines(played, space)
    except Refusal as refusal:
        found["advice"].append(refusal.detail)
    try:
        model = trained.load(settings.HOME / trained.DEFAULT_FILE)
    except Refusal as refusal:
        found["advice"].append(refusal.detail)
        return found
    fresh = [record for record in played if not model.trained_on(record.transcript)]
    scores = {record.conversation.pk: model.score(record.transcript, space) for record in fresh}
    chances: dict[tuple[int, int], list[tuple[float, Record]]] = defaultdict(list)
    for record in fresh:
        if record.called_human is not None and (human := scores[record.conversation.pk].human) is not None:
            chances[record.conversation.judge_id, record.conversation.round].append((human, record))
    # Side by side it makes one choice, as the student does: the likelier of the two is the person.
    sides = 2 if room.format == Format.THREE_PARTY else 1
    calls = [max(met, key=lambda pair: pair[0]) for met in chances.values() if len(met) == sides]
    right = {
        "The students": sum(record.right for _, record in calls),
        "The artificial judge": sum(
            (sides == 2 or human >= 0.5) == (not record.agent) for human, record in calls
        ),
    }
    return found | {
        "model": model.description,
        "notice": model.notice(space),
        "known": len(played) - len(fresh),
        "scores": scores,
        "accuracy": [PartialScore(label, count, len(calls)) for label, count in right.items() if calls],
    }


def _cosines(played: list[Record], space: lsa.Space) -> list[tuple[str, float, int]]:
    """Each agent's mean cosine of question and answer, and the conversations behind it."""
    by_agent: dict[str, list[float]] = {}
    for record in played:
        if (cosine := space.humanness(record.transcript)) is not None:
            by_agent.setdefault(record.agent or "People", []).append(cosine)
    return sorted(
        ((agent, fmean(found), len(found)) for agent, found in by_agent.items()), key=lambda row: -row[1]
    )
