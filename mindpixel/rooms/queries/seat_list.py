"""The host's private list of seats, which says what each one is doing."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from mindpixel.rooms.models import Activity, Conversation, Room, Seat
from mindpixel.rooms.rules.meetings import Meeting


class SeatRow(NamedTuple):
    seat: Seat
    notes: list[str]  # Short phrases, such as "Group A" and "3 sent to Ada".


def list_seats(room: Room) -> list[SeatRow]:
    """Return a row for every seat, including programs. Failed programs come first, and removed seats last."""
    seats = {seat.pk: seat for seat in room.seats.order_by("removed", "-fault", "group", "role", "number")}
    now = timezone.now()
    chat_notes = defaultdict(list)
    for conversation in room.conversations.filter(round=room.round):
        judge, witness = seats[conversation.judge_id], seats[conversation.witness_id]
        # The two sides take turns, and the judge writes first.
        sent_by_witness = len(conversation.messages) // 2
        sent_by_judge = len(conversation.messages) - sent_by_witness
        ending = _describe_void(conversation, now)
        chat_notes[judge].append(f"{sent_by_judge} sent to {witness}{ending}")
        chat_notes[witness].append(f"{sent_by_witness} sent to {judge}{ending}")
    return [SeatRow(seat, _describe_seat(room, seat, chat_notes[seat])) for seat in seats.values()]


def _describe_void(conversation: Conversation, now: datetime) -> str:
    """Return a remark on why the conversation does not count, or an empty string if it does."""
    if conversation.is_cut_off(now):
        return " (cut short)"
    return " (ended with no reply)" if Meeting([conversation], now).is_void else ""


def _describe_seat(room: Room, seat: Seat, chat_notes: list[str]) -> list[str]:
    notes = []
    if seat.removed:
        notes.append("Removed")
    elif room.is_game and not seat.present:
        notes.append("Away")
    if seat.section:
        notes.append(seat.section)
    if room.is_game:
        return notes + _describe_player(room, seat, chat_notes)
    if room.activity == Activity.STUDY:
        notes.append(seat.get_role_display())
    return [*notes, f"{len(seat.answers)} of {len(seat.order)}"]


def _describe_player(room: Room, seat: Seat, chat_notes: list[str]) -> list[str]:
    if not seat.role:
        return ["No part yet"]
    notes = [f"Group {seat.group_name}", seat.get_role_display(), *chat_notes]
    if room.round and not chat_notes:
        notes.append(f"Not in round {room.round}")
    return notes
