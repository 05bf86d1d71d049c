"""The artificial judge on a site with no trained one: it learns from the room's own conversations."""

from collections.abc import Callable
from typing import NamedTuple

from mindpixel.judge import held_out
from mindpixel.rooms.models import Format, Room
from mindpixel.rooms.queries.reports.artificial_verdicts import decide_verdicts, list_judged_by_both
from mindpixel.rooms.queries.reports.records import Record

# A larger room is cross-validated on its first groups only, because the fit happens inside a request.
MAX_CROSS_VALIDATED = 500


class CrossValidation(NamedTuple):
    """How the artificial judge did after learning from the room's own conversations."""

    conversations: int  # How many it read.
    machines: list[str]
    # The ids of the conversations, by its verdict.
    taken_for_people: set[str]
    taken_for_machines: set[str]
    students: held_out.BalancedAccuracy
    artificial: held_out.BalancedAccuracy

    @property
    def rows(self) -> list[tuple[str, held_out.BalancedAccuracy]]:
        return [("The students", self.students), ("The artificial judge", self.artificial)]


def cross_validate_room(room: Room, played: list[Record]) -> CrossValidation | None:
    """Judge each conversation by learning from those of other seats, or return None if there are too few."""
    records = [record for record in played[:MAX_CROSS_VALIDATED] if record.transcript.replies()]
    log_odds = held_out.score_held_out(
        [record.transcript for record in records],
        [(record.conversation.judge_id, record.conversation.witness_id) for record in records],
    )
    if log_odds is None:
        return None
    margins = {record.conversation.pk: margin for record, margin in zip(records, log_odds, strict=True)}
    called_human = decide_verdicts(room, records, margins)
    compared = list_judged_by_both(records, called_human)

    def measure(get_verdict: Callable[[Record], bool]) -> held_out.BalancedAccuracy | None:
        calls = [
            held_out.Call(record.conversation.witness_id, not record.agent, get_verdict(record))
            for record in compared
        ]
        return held_out.measure_balanced_accuracy(calls, side_by_side=room.format == Format.THREE_PARTY)

    students = measure(lambda record: bool(record.called_human))
    artificial = measure(lambda record: called_human[record.conversation.pk])
    if not students or not artificial or len(compared) < held_out.MIN_CONVERSATIONS:
        return None
    return CrossValidation(
        conversations=len(records),
        machines=sorted({record.agent for record in records if record.agent}),
        taken_for_people={pk for pk, human in called_human.items() if human},
        taken_for_machines={pk for pk, human in called_human.items() if not human},
        students=students,
        artificial=artificial,
    )
