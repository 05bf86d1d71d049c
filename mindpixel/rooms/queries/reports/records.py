"""The finished conversations of a game, together with the truth about each witness."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mindpixel.judge.conversations import Conversation as Transcript
from mindpixel.judge.conversations import Turn
from mindpixel.people.rules.tokens import hash_secret
from mindpixel.rooms.models import MACHINES, Conversation, Message, Role, Room, Seat
from mindpixel.rooms.rules.meetings import Meeting, group_into_meetings

ROOM_HASH_LENGTH = 8


class Record(NamedTuple):
    """A finished conversation, with what was hidden from its judge."""

    conversation: Conversation
    messages: list[Message]
    judge: str  # A label within the group, such as "Judge 1".
    witness: str  # A label within the group, such as "Confederate 2".
    agent: str | None  # The name of the machine, or None if the witness was a person.
    void_reason: str  # This is empty if the conversation counts.

    @property
    def group(self) -> str:
        return self.conversation.witness.group_name

    @property
    def called_human(self) -> bool | None:
        """The judge's verdict, or None if there is none that counts."""
        return None if self.void_reason else self.conversation.called_human

    @property
    def has_transcript(self) -> bool:
        """Whether the conversation counts and still has all its words."""
        return not self.void_reason and not self.conversation.is_erased

    @property
    def judged_right(self) -> bool:
        return self.called_human == (self.agent is None)

    @property
    def transcript(self) -> Transcript:
        """The conversation as the artificial judge reads it, with no student's name."""
        room_hash = hash_secret(str(self.conversation.room.created_at))[:ROOM_HASH_LENGTH]
        return Transcript(
            id=self.conversation.pk,
            witness="machine" if self.agent else "human",
            agent=self.agent,
            verdicts=() if self.called_human is None else ("human" if self.called_human else "machine",),
            # The same few people wrote all of a group's conversations, so in cross-validation these must
            # share a fold.
            group=f"{room_hash}-{self.group}",
            turns=tuple(
                Turn("judge" if message.by_judge else "witness", message.text) for message in self.messages
            ),
        )

    def involves(self, seat: Seat | None) -> bool:
        return seat in (self.conversation.judge, self.conversation.witness)


def list_records(room: Room) -> list[Record]:
    """Return a record of each conversation that has ended, ordered by group and then by round."""
    seats = room.seats.in_bulk()
    labels = _label_seats(seats.values())
    records = []
    for meeting in group_into_meetings(room.conversations.all()):
        if meeting.is_live:
            continue
        for conversation in meeting.conversations:
            # Setting these here saves two queries for each conversation.
            conversation.judge = seats[conversation.judge_id]
            conversation.witness = seats[conversation.witness_id]
            record = Record(
                conversation,
                messages=conversation.shown(meeting.now),
                judge=labels[conversation.judge_id],
                witness=labels[conversation.witness_id],
                agent=_get_agent_name(room, conversation.witness),
                void_reason=_get_void_reason(meeting, conversation),
            )
            records.append(record)
    return sorted(records, key=lambda record: (record.conversation.witness.group, record.conversation.round))


def _label_seats(seats: Iterable[Seat]) -> dict[int, str]:
    """Number the seats of each role within each group, in an order that hides the order of joining."""
    labels = {}
    counts: Counter[tuple[int | None, str]] = Counter()
    for seat in sorted(seats, key=lambda seat: hash_secret(f"{seat.pk} {seat.created_at}")):
        counts[seat.group, seat.role] += 1
        labels[seat.pk] = f"{seat.get_role_display()} {counts[seat.group, seat.role]}"
    return labels


def _get_agent_name(room: Room, witness: Seat) -> str | None:
    if witness.role not in MACHINES:
        return None
    return room.chatbot if witness.role == Role.RELAY else witness.name


def _get_void_reason(meeting: Meeting, conversation: Conversation) -> str:
    if not meeting.is_void:
        return ""
    if any(side.is_erased for side in meeting.conversations):
        return "erased"
    return "cut off" if conversation.void_at else "no reply"
