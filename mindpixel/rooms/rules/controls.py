"""Rules for the host's buttons."""

from collections.abc import Iterable

from mindpixel.rooms.models import Conversation, Format, Room, Seat


def deals_only_once(room: Room) -> bool:
    """Return whether a deal is final. The relays of an unsuspecting test learn its secret with their role."""
    return room.format == Format.UNSUSPECTING and room.relays > 0


def describe_step(room: Room, seats: Iterable[Seat], conversations: Iterable[Conversation]) -> str:
    """Return a value that changes when the host moves the room on, and not when students act or time passes.

    The host's buttons send it back, which shows whether they were pressed on a page that is out of date.
    """
    roles_dealt = any(seat.role for seat in seats if room.is_game)
    last_end = max((conversation.ends_at.timestamp() for conversation in conversations), default=0)
    return f"{room.phase}-{roles_dealt}-{room.round}-{last_end}"
