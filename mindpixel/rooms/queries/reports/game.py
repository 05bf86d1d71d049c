"""The imitation game, reported as in Torrey and others (2016)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import isclose
from statistics import fmean
from typing import Any, NamedTuple

from mindpixel.judge.conversations import Conversation as Transcript
from mindpixel.judge.conversations import Turn
from mindpixel.mist.queries.results import PartialScore
from mindpixel.people.rules.tokens import hash_secret
from mindpixel.rooms.models import MACHINES, Conversation, Format, Message, Role, Room, Seat
from mindpixel.rooms.queries import rooms

# Turing (1950) expected a judge to have no better chance than this after five minutes.
CRITERION = 0.7


class Record(NamedTuple):
    """A conversation with what was hidden from its judge."""

    conversation: Conversation
    messages: list[Message]
    judge: str
    witness: str  # such as "Confederate 2", within its group
    agent: str | None  # None for a person
    void: str  # why, if it is

    @property
    def group(self) -> str:
        return self.conversation.witness.group_name

    @property
    def called_human(self) -> bool | None:
        return None if self.void else self.conversation.called_human

    @property
    def right(self) -> bool:
        return self.called_human == (self.agent is None)

    @property
    def transcript(self) -> Transcript:
        conversation = self.conversation
        return Transcript(
            id=conversation.pk,
            witness="machine" if self.agent else "human",
            agent=self.agent,
            verdicts=() if self.called_human is None else ("human" if self.called_human else "machine",),
            # The same few people wrote all of a group's conversations, so they must share a fold.
            group=f"{hash_secret(str(conversation.room.created_at))[:8]}-{self.group}",
            turns=tuple(Turn("judge" if one.by_judge else "witness", one.text) for one in self.messages),
        )


class Standing(NamedTuple):
    label: str
    mean: float
    times: int
    machine: bool


def records(room: Room) -> list[Record]:
    """Of the conversations that have ended."""
    seats = room.seats.in_bulk()
    labels = _labels(seats.values())
    found = []
    for meeting in rooms.meetings(room.conversations.all()):
        for one in [] if meeting.live else meeting.conversations:
            one.judge, one.witness = seats[one.judge_id], seats[one.witness_id]
            void = meeting.void and ("cut off" if one.void_at else "no reply")
            names = labels[one.judge_id], labels[one.witness_id], _agent(room, one.witness)
            found.append(Record(one, one.shown(meeting.now), *names, void or ""))
    return sorted(found, key=lambda record: (record.conversation.witness.group, record.conversation.round))


def report(room: Room, held: list[Record]) -> dict[str, Any]:
    judged = [record for record in held if record.called_human is not None]
    # Side by side, the two verdicts are one decision.
    decisions = [record for record in judged if not record.conversation.side]
    overall = _shares(decisions, lambda _: "Overall")
    by_kind = _shares(judged, lambda record: "On machines" if record.agent else "On people")
    fooled = _shares(
        judged, lambda record: record.agent or "People", lambda record: bool(record.called_human)
    )
    asked = [seat.survey["suspected"] for seat in rooms.students(room) if seat.survey]
    ranking = _ranking(judged) if room.format == Format.RANKING else []
    machines = [standing for standing in ranking if standing.machine]
    return {
        "overall": overall[0] if overall else None,
        "criterion": _criterion(overall[0]) if overall else "",
        "accuracy": [*sorted(by_kind, reverse=True), *overall],
        "sections": _shares(decisions, lambda record: record.conversation.judge.section)
        if room.sections
        else [],
        "taken_for_human": sorted(fooled, key=lambda share: -share.score),
        **_table(judged),
        "ranking": ranking,
        "winners": [one.label for one in machines if isclose(one.mean, machines[0].mean)],
        "suspected": PartialScore("", sum(asked), len(asked)) if asked else None,
        "void": sum(bool(record.void) for record in held),
        "undecided": sum(not record.void for record in held) - len(judged),
    }


def _labels(seats: Iterable[Seat]) -> dict[int, str]:
    """Numbered within each group in an order that does not follow the order of joining."""
    labels, counts = {}, Counter[tuple[int | None, str]]()
    for seat in sorted(seats, key=lambda seat: hash_secret(f"{seat.pk} {seat.created_at}")):
        counts[seat.group, seat.role] += 1
        labels[seat.pk] = f"{seat.get_role_display()} {counts[seat.group, seat.role]}"
    return labels


def _agent(room: Room, witness: Seat) -> str | None:
    if witness.role not in MACHINES:
        return None
    return room.chatbot if witness.role == Role.RELAY else witness.name


def _shares(
    judged: Iterable[Record],
    label: Callable[[Record], str],
    counts: Callable[[Record], bool] = lambda record: record.right,
) -> list[PartialScore]:
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for record in judged:
        outcomes[label(record)].append(counts(record))
    return [PartialScore(name, sum(found), len(found)) for name, found in outcomes.items()]


def _criterion(overall: PartialScore) -> str:
    low, high = overall.interval
    return "met" if high <= CRITERION else "missed" if low > CRITERION else "open"


def _table(judged: list[Record]) -> dict[str, Any]:
    """How many judges called each witness human: a row for each group, people's columns first."""
    columns = sorted({(bool(record.agent), record.witness) for record in judged})
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in judged:
        groups[record.group].append(record)
    table = {}
    for group, held in groups.items():
        shares = _shares(held, lambda record: record.witness, lambda record: bool(record.called_human))
        cells = {share.label: share for share in shares}
        table[group] = [cells.get(name) for _, name in columns]
    return {"columns": [name for _, name in columns], "table": table}


def _ranking(judged: list[Record]) -> list[Standing]:
    """Best first. A judge who ranked fewer witnesses than others did is stretched to the same scale."""
    lists: dict[int, list[Record]] = defaultdict(list)
    for record in sorted(judged, key=lambda record: record.conversation.rank or 0):
        lists[record.conversation.judge_id].append(record)
    longest = max(map(len, lists.values()), default=0)
    ranks: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for ranked in lists.values():
        for place, record in enumerate(ranked if len(ranked) > 1 else []):
            label = record.agent or f"Group {record.group}, {record.witness.lower()}"
            ranks[label, bool(record.agent)].append(1 + place * (longest - 1) / (len(ranked) - 1))
    standings = [
        Standing(label, fmean(found), len(found), machine) for (label, machine), found in ranks.items()
    ]
    return sorted(standings, key=lambda standing: standing.mean)
