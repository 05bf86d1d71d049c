"""How far a room has got. This goes on the projector, so its page shows no answer and nobody's role."""

from dataclasses import dataclass

from mindpixel.rooms.models import Phase, Room, Seat
from mindpixel.rooms.queries.pairs import find_pairs_to_meet
from mindpixel.rooms.queries.rooms import list_students
from mindpixel.rooms.rules.meetings import group_into_meetings
from mindpixel.rooms.rules.pairing import count_rounds_needed


@dataclass(frozen=True)
class Progress:
    """The figures of the host's live view. Those after `finished` are counted only in a game."""

    room: Room
    students: list[Seat]
    finished: int = 0
    away: int = 0
    roles_dealt: bool = False
    round_is_live: bool = False
    seconds_left: int = 0
    message_count: int = 0
    judges_deciding: int = 0
    rounds_left: int = 0

    @property
    def counts(self) -> dict[str, int | str]:
        """The numbers that matter at this point, by their labels."""
        room = self.room
        counts: dict[str, int | str] = {"joined": len(self.students)}
        if not room.is_game:
            return counts | {"finished": self.finished}
        if self.away:
            counts["away"] = self.away
        if room.round:
            counts["messages"] = f"{self.message_count:,}"
        if room.phase == Phase.CLOSING or (room.round and not room.asks_at_the_end):
            counts["still deciding"] = self.judges_deciding
        if self.roles_dealt and room.phase == Phase.OPEN:
            counts["round to go" if self.rounds_left == 1 else "rounds to go"] = self.rounds_left
        return counts

    @property
    def controls(self) -> str:
        """The name of the set of buttons that the host needs now."""
        if self.room.revealed:
            return "results"
        if not self.room.can_play_rounds:
            return "reveal"
        if self.round_is_live:
            return "during-round"
        if not self.roles_dealt:
            return "deal"
        if not self.room.round:
            return "before-first-round"
        return "between-rounds" if self.rounds_left else "after-last-round"

    @property
    def controls_key(self) -> str:
        """A value that changes whenever the buttons do.

        The page replaces the buttons only then. Otherwise a click could be lost during a replacement.
        """
        room = self.room
        state = (
            room.phase,
            room.locked,
            room.round,
            self.roles_dealt,
            self.round_is_live,
            self.rounds_left > 0,
        )
        return "-".join(map(str, state))


def get_progress(room: Room) -> Progress:
    students = list(list_students(room))
    if not room.is_game:
        return Progress(room, students, finished=sum(seat.finished for seat in students))
    meetings = group_into_meetings(room.conversations.all())
    deciding_ids = {meeting.judge_id for meeting in meetings if meeting.needs_verdict}
    return Progress(
        room,
        students,
        away=sum(not seat.present for seat in students),
        roles_dealt=any(seat.role for seat in students),
        round_is_live=any(meeting.is_live for meeting in meetings),
        seconds_left=max((meeting.seconds_left for meeting in meetings), default=0),
        message_count=sum(
            len(conversation.shown(meeting.now))
            for meeting in meetings
            for conversation in meeting.conversations
        ),
        judges_deciding=sum(seat.pk in deciding_ids for seat in students),
        rounds_left=_count_rounds_left(room, students),
    )


def _count_rounds_left(room: Room, students: list[Seat]) -> int:
    pairs_by_group = find_pairs_to_meet(room, room.seats.all())
    rounds = max(map(count_rounds_needed, pairs_by_group), default=0)
    # Latecomers get their roles when a round starts, so there must be a round left for them.
    has_latecomers = any(seat.present and not seat.role for seat in students)
    return max(rounds, 1) if has_latecomers else rounds
