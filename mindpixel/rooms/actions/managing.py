"""What a host does to a whole room: locking its door, revealing its results and deleting it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from mindpixel.core.errors import Conflict
from mindpixel.people.models import Person
from mindpixel.rooms.actions import rounds, seating
from mindpixel.rooms.models import Phase, Room
from mindpixel.rooms.queries.rooms import get_hosted_room
from mindpixel.rooms.rules.controls import describe_step


@contextmanager
def lock_at_step(*, host: Person, code: str, step: str) -> Iterator[None]:
    """Lock the room during the block, or refuse if it has moved on from the `step` that the host saw.

    An empty `step` is not checked.
    """
    with transaction.atomic():
        room = seating.lock_hosted_room(host, code)
        if step and step != describe_step(room, room.seats.all(), room.conversations.only("room", "ends_at")):
            raise Conflict(
                "That page was out of date, so nothing was changed. This is the room as it is now."
            )
        yield


def set_locked(*, host: Person, code: str, locked: bool) -> None:
    """Stop new students from joining, or let them join again."""
    room = get_hosted_room(host, code)
    Room.objects.filter(pk=room.pk).update(locked=locked)


@transaction.atomic
def reveal_results(*, host: Person, code: str) -> None:
    """End any round and show the results. Nobody can answer afterwards, because the answers are known."""
    room = rounds.end_round(host=host, code=code)
    Room.objects.filter(pk=room.pk).update(phase=Phase.REVEALED)


@transaction.atomic
def delete_room(*, host: Person, code: str) -> None:
    """Delete the room with all its seats, answers and conversations."""
    seating.lock_hosted_room(host, code).delete()
