"""How far a room has got. This goes on the projector, so its page shows no answer and nobody's role."""

from collections.abc import Sequence
from dataclasses import dataclass

from mindpixel.rooms.models import Format, Phase, Room, Seat
from mindpixel.rooms.queries.pairs import find_pairs_to_meet
from mindpixel.rooms.queries.rooms import list_students
from mindpixel.rooms.rules.controls import deals_only_once, describe_step
from mindpixel.rooms.rules.meetings import group_into_meetings
from mindpixel.rooms.rules.pairing import count_rounds_needed
from mindpixel.rooms.rules.shortfalls import Shortfall, find_shortfalls


@dataclass(frozen=True)
class Progress:
    """The figures of the host's live view. Those after `finished` are counted only in a game."""

    room: Room
    students: list[Seat]
    step: str
    finished: int = 0
    away: int = 0
    roles_dealt: bool = False
    round_is_live: bool = False
    seconds_left: int = 0
    message_count: int = 0
    judges_deciding: int = 0
    # This includes the rounds that wait for students who are away.
    rounds_left: int = 0
    has_latecomers: bool = False
    can_start: bool = False
    # A failed machine is counted together with walk-outs, so that a judge cannot tell which theirs was.
    void_count: int = 0
    shortfalls: Sequence[Shortfall] = ()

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
            label = "round to go" if self.rounds_left == 1 else "rounds to go"
            counts["or more rounds to go" if self.has_latecomers else label] = self.rounds_left
        return counts

    @property
    def missing_parts(self) -> str:
        """What the class is too small for, in words that it may read: without numbers, and with no secret."""
        if self.shortfalls and self.room.format == Format.UNSUSPECTING:
            return "parts"
        return " and ".join(sorted({f"{role}s" for shortfall in self.shortfalls for role in shortfall.roles}))

    @property
    def deals_only_once(self) -> bool:
        return deals_only_once(self.room)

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
        return "between-rounds" if self.room.round else "before-first-round"

    @property
    def controls_key(self) -> str:
        """A value that changes whenever the buttons do.

        The page replaces the buttons only then. Otherwise a click could be lost during a replacement.
        """
        state = (
            self.step,
            self.room.locked,
            self.round_is_live,
            self.rounds_left > 0,
            self.can_start,
        )
        return "-".join(map(str, state))


def get_progress(room: Room) -> Progress:
    students = list(list_students(room))
    if not room.is_game:
        step = describe_step(room, students, conversations=[])
        return Progress(room, students, step, finished=sum(seat.finished for seat in students))
    seats, conversations = list(room.seats.all()), list(room.conversations.all())
    meetings = group_into_meetings(conversations)
    deciding_ids = {meeting.judge_id for meeting in meetings if meeting.needs_verdict}
    pairs_by_group = find_pairs_to_meet(room, [seat for seat in seats if not seat.removed])
    # Latecomers get their roles when a round starts, so there must be a round left for them.
    latecomers = [seat for seat in students if not seat.role]
    return Progress(
        room,
        students,
        describe_step(room, seats, conversations),
        away=sum(not seat.present for seat in students),
        roles_dealt=any(seat.role for seat in seats),
        round_is_live=any(meeting.is_live for meeting in meetings),
        seconds_left=max((meeting.seconds_left for meeting in meetings), default=0),
        message_count=sum(
            len(conversation.shown(meeting.now))
            for meeting in meetings
            for conversation in meeting.conversations
        ),
        judges_deciding=sum(seat.pk in deciding_ids for seat in students),
        rounds_left=max([1 if latecomers else 0, *map(count_rounds_needed, pairs_by_group)]),
        has_latecomers=bool(latecomers),
        can_start=any(seat.present for seat in latecomers)
        or any(judge.present and witness.present for pairs in pairs_by_group for judge, witness in pairs),
        void_count=sum(meeting.is_void for meeting in meetings if meeting.round == room.round),
        shortfalls=find_shortfalls(room, seats) if room.can_play_rounds else (),
    )
