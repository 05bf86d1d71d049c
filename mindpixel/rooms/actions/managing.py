"""What a host does to a whole room: locking its door, revealing its results and deleting it."""

from django.db import transaction

from mindpixel.people.models import Person
from mindpixel.rooms.actions import rounds, seating
from mindpixel.rooms.models import Phase, Room
from mindpixel.rooms.queries.rooms import get_hosted_room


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
