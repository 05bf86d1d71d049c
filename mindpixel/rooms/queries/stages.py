"""What a student's screen shows now.

A student's page is built from a `Stage`, which holds nothing about who a witness is.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from mindpixel.people.rules.tokens import hash_secret
from mindpixel.rooms.models import ERASED, Conversation, Format, Phase, Role, Room, Seat
from mindpixel.rooms.rules.meetings import Meeting, group_into_meetings

KEY_LENGTH = 12
# Zero turns polling off, for the stages that only the student can end.
SECONDS_BETWEEN_POLLS = {"chat": 1, "waiting": 1, "answer": 0, "rate": 0, "revealed": 0}
DEFAULT_SECONDS_BETWEEN_POLLS = 3


class Line(NamedTuple):
    own: bool  # Whether the reader wrote it.
    text: str


class Pane(NamedTuple):
    """One conversation, as one of its two sides sees it."""

    id: str
    label: str
    lines: list[Line]
    my_turn: bool


@dataclass(frozen=True)
class Stage:
    """One screen of a student's page.

    A poll replaces the whole screen when `key` has changed, and only its conversations when `news` has.
    """

    name: str  # The template in `templates/rooms/stages/`.
    step: int = 0  # The number of the question or the round.
    panes: list[Pane] = field(default_factory=list)
    seconds_left: int = 0
    news: str = ""
    outcome: str = ""  # How the latest round went for a waiting player: "over", "void" or "sat-out".
    briefing: str = ""  # The instructions for a waiting player, in `templates/rooms/briefing.html`.
    place: str = ""  # A waiting player's role and group, so that a new deal changes the key.
    debrief: bool = False  # Whether a removed student is told what an unsuspecting test was about.

    @property
    def key(self) -> str:
        # It is hashed, because even the word "judge" would give an unsuspecting test away.
        return hash_secret(f"{self.name} {self.step} {self.outcome} {self.place} {self.debrief}")[:KEY_LENGTH]

    @property
    def seconds_between_polls(self) -> int:
        return SECONDS_BETWEEN_POLLS.get(self.name, DEFAULT_SECONDS_BETWEEN_POLLS)


def get_stage(seat: Seat) -> Stage:
    """Return the screen that this seat should see now."""
    room = seat.room
    if seat.removed:
        return Stage("removed", debrief=_may_debrief(room))
    if room.revealed:
        return Stage("revealed")
    if room.is_game:
        return _get_game_stage(seat)
    if seat.position <= len(seat.order):
        return Stage("rate" if seat.role == Role.RATER else "answer", step=seat.position)
    if room.asks_background and seat.survey is None:
        return Stage("background")
    return Stage("done")


def has_anything_to_erase(seat: Seat) -> bool:
    """Return whether the room holds this student's name, or anything that they wrote."""
    is_judge = seat.role == Role.JUDGE
    return bool(seat.name or seat.answers or seat.survey) or any(
        message.by_judge == is_judge and message.text != ERASED
        for conversation in seat.conversations
        for message in conversation.written
    )


def _get_game_stage(seat: Seat) -> Stage:
    room = seat.room
    is_judge = seat.role == Role.JUDGE
    meetings = group_into_meetings(seat.judged.all() if is_judge else seat.witnessed.all())
    undecided = [meeting for meeting in meetings if is_judge and meeting.needs_verdict]
    if undecided and not room.asks_at_the_end:
        return Stage("verdict", step=undecided[0].round, panes=_build_panes(seat, undecided[0]))
    if meetings and meetings[-1].is_live:
        return _build_chat_stage(seat, meetings[-1])
    if room.phase != Phase.CLOSING:
        return Stage(
            "waiting",
            step=room.round,
            outcome=_get_outcome(seat, meetings),
            briefing=_choose_briefing(seat),
            place=f"{seat.role} {seat.group}",
        )
    if undecided:
        panes = [pane for meeting in undecided for pane in _build_panes(seat, meeting)]
        # The key does not depend on the panes, so a witness who withdraws does not clear a half-filled form.
        return Stage("rank" if room.format == Format.RANKING else "guess", panes=panes)
    return Stage("debrief" if _may_debrief(room) else "done")


def _build_chat_stage(seat: Seat, meeting: Meeting) -> Stage:
    panes = _build_panes(seat, meeting)
    line_counts = [len(pane.lines) for pane in panes]
    news = "-".join(map(str, [meeting.ends_at.timestamp(), *line_counts]))
    return Stage("chat", step=meeting.round, panes=panes, seconds_left=meeting.seconds_left, news=news)


def _get_outcome(seat: Seat, meetings: list[Meeting]) -> str:
    for meeting in meetings:
        if meeting.round == seat.room.round:
            return "void" if meeting.is_void else "over"
    return "sat-out" if seat.room.round and seat.role else ""


def _choose_briefing(seat: Seat) -> str:
    if not seat.role:
        return "no-role"
    if _is_unsuspecting(seat):
        return "writes-first" if seat.role == Role.JUDGE else "writes-second"
    return seat.role


def _is_unsuspecting(seat: Seat) -> bool:
    """Return whether this player must not hear of judges and witnesses. Only the relays know the secret."""
    return seat.room.format == Format.UNSUSPECTING and seat.role != Role.RELAY


def _may_debrief(room: Room) -> bool:
    """Return whether the players of an unsuspecting test may be told what it was about.

    They may not while any judge has still to say what they suspected, because that judge may sit beside them.
    """
    if room.format != Format.UNSUSPECTING or room.phase == Phase.OPEN:
        return False
    undecided = room.conversations.filter(called_human=None, void_at=None, judge__removed=False)
    return room.revealed or not any(meeting.needs_verdict for meeting in group_into_meetings(undecided))


def _build_panes(seat: Seat, meeting: Meeting) -> list[Pane]:
    is_judge = seat.role == Role.JUDGE
    panes = []
    for conversation in meeting.conversations:
        messages = conversation.seen_by(seat, meeting.now)
        lines = [Line(own=message.by_judge == is_judge, text=message.text) for message in messages]
        judges_turn = len(messages) % 2 == 0
        label = _name_partner(seat, conversation)
        panes.append(Pane(conversation.pk, label, lines, my_turn=judges_turn == is_judge))
    return panes


def _name_partner(seat: Seat, conversation: Conversation) -> str:
    if _is_unsuspecting(seat):
        return f"Partner {conversation.round}"
    if seat.role != Role.JUDGE:
        return "The judge"
    if seat.room.format == Format.THREE_PARTY:
        return f"Witness {'AB'[conversation.side]}"
    return f"Witness {conversation.round}"
