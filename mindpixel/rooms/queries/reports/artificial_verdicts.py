"""Turning the artificial judge's scores into verdicts like those that the students give."""

from collections import defaultdict

from mindpixel.rooms.models import Format, Room
from mindpixel.rooms.queries.reports.records import Record


def decide_verdicts(room: Room, records: list[Record], margins: dict[str, float]) -> dict[str, bool]:
    """Return whether the artificial judge calls each witness human, by conversation id.

    A margin from 0 upwards means a human. With two witnesses it makes one choice, as a student does: the one
    with the higher margin is the person. It makes no choice unless it has a margin for both.
    """
    if room.format != Format.THREE_PARTY:
        return {pk: margin >= 0 for pk, margin in margins.items()}
    meetings: dict[tuple[int, int], list[str]] = defaultdict(list)
    for record in records:
        conversation = record.conversation
        if conversation.pk in margins:
            meetings[conversation.judge_id, conversation.round].append(conversation.pk)
    pairs = [sides for sides in meetings.values() if len(sides) == 2]
    return {pk: pk == max(sides, key=margins.__getitem__) for sides in pairs for pk in sides}


def list_judged_by_both(records: list[Record], called_human: dict[str, bool]) -> list[Record]:
    """Return the conversations that have a verdict from their student and from the artificial judge."""
    return [
        record
        for record in records
        if record.called_human is not None and record.conversation.pk in called_human
    ]
