"""What a student's screen shows now. Pages get only this, which holds nothing about who a witness is."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mindpixel.people.rules.tokens import hash_secret
from mindpixel.rooms.models import Activity, Format, Message, Phase, Role, Room, Seat
from mindpixel.rooms.queries import rooms
from mindpixel.rooms.queries.rooms import Meeting


class Pane(NamedTuple):
    """One conversation, from one end."""

    id: str
    label: str
    lines: list[tuple[bool, str]]  # whether it is the reader's own, and its text
    my_turn: bool


@dataclass(frozen=True)
class Stage:
    """A page is replaced when `key` changes, and its conversations redrawn when `news` does."""

    name: str
    step: int = 0
    panes: list[Pane] = field(default_factory=list)
    seconds_left: int = 0
    news: str = ""
    outcome: str = ""
    part: str = ""

    @property
    def key(self) -> str:
        # Hashed, since even the word "judge" would give an unsuspecting test away.
        return hash_secret(f"{self.name} {self.step} {self.outcome} {self.part}")[:12]

    @property
    def seconds_between_polls(self) -> int:
        """Zero while only the student can move things on."""
        return {"chat": 1, "waiting": 1, "answer": 0, "rate": 0, "revealed": 0}.get(self.name, 3)


def current(seat: Seat) -> Stage:
    room = seat.room
    if seat.removed:
        return Stage("removed", outcome="debrief" if _may_debrief(room) else "")
    if room.revealed:
        return Stage("revealed")
    if room.activity == Activity.GAME:
        return _in_game(seat)
    if not seat.finished:
        return Stage("rate" if seat.role == Role.RATER else "answer", step=len(seat.answers) + 1)
    return Stage("background" if room.asks_background and seat.survey is None else "done")


def _in_game(seat: Seat) -> Stage:
    room, judging = seat.room, seat.role == Role.JUDGE
    held = rooms.meetings((seat.judged if judging else seat.witnessed).all())
    undecided = [meeting for meeting in held if judging and meeting.undecided]
    if undecided and not room.asks_at_the_end:
        return Stage("verdict", undecided[0].round, _panes(seat, undecided[0]))
    if held and (meeting := held[-1]).live:
        panes = _panes(seat, meeting)
        news = [meeting.conversations[0].ends_at.timestamp(), *(len(pane.lines) for pane in panes)]
        return Stage("chat", meeting.round, panes, meeting.seconds_left, news="-".join(map(str, news)))
    if room.phase == Phase.CLOSING:
        if undecided:
            panes = [pane for meeting in undecided for pane in _panes(seat, meeting)]
            return Stage("rank" if room.format == Format.RANKING else "guess", len(panes), panes)
        return Stage("debrief" if _may_debrief(room) else "done")
    this_round = [meeting for meeting in held if meeting.round == room.round]
    outcome = "none" if not this_round else "void" if this_round[0].void else "over"
    return Stage("waiting", room.round, outcome=outcome, part=f"{seat.role} {seat.group}")


def _may_debrief(room: Room) -> bool:
    """Not while a judge, who may sit beside them, has still to say what they suspected."""
    if room.format != Format.UNSUSPECTING or room.phase == Phase.OPEN:
        return False
    unasked = room.conversations.filter(
        called_human=None, void_at=None, judge__removed=False, messages__1__isnull=False
    )
    return room.revealed or not unasked.exists()


def _panes(seat: Seat, meeting: Meeting) -> list[Pane]:
    judging = seat.role == Role.JUDGE

    def pane(conversation_id: str, side: int, shown: list[Message]) -> Pane:
        if seat.room.format == Format.UNSUSPECTING and seat.role != Role.RELAY:
            label = f"Partner {meeting.round}"
        elif seat.room.format == Format.THREE_PARTY and judging:
            label = f"Witness {'AB'[side]}"
        else:
            label = f"Witness {meeting.round}" if judging else "The judge"
        lines = [(message.by_judge == judging, message.text) for message in shown]
        return Pane(conversation_id, label, lines, my_turn=(len(shown) % 2 == 0) == judging)

    return [pane(one.pk, one.side, one.seen_by(seat, meeting.now)) for one in meeting.conversations]
