"""Finding rooms and seats."""

from django.db.models import Q, QuerySet

from mindpixel.core.errors import Forbidden, NotFound
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import normalize_code
from mindpixel.rooms.models import Room, Seat

NO_ROOM = "There is no room with that code. Check it, or ask whether the room was deleted."
NOT_THE_HOST = "You host no room with that code. Use the browser or the account that made it."


def get_room(code: str) -> Room:
    """Return the room with this code, however the code was typed."""
    if room := Room.objects.filter(code=normalize_code(code)).first():
        return room
    raise NotFound(NO_ROOM)


def filter_hosted_room(person: Person, code: str) -> QuerySet[Room]:
    """Return a queryset that holds the room if this person hosts it, and is otherwise empty."""
    if not person.pk:
        return Room.objects.none()
    return Room.objects.filter(code=normalize_code(code), host=person)


def get_hosted_room(person: Person, code: str) -> Room:
    """Return the room if this person hosts it, and otherwise raise `NotFound`."""
    if room := filter_hosted_room(person, code).first():
        return room
    raise NotFound(NOT_THE_HOST)


def get_room_for_report(person: Person, code: str) -> tuple[Room, Seat | None]:
    """Return the room and the person's seat in it, if they may read its report.

    The host may read it at any time. A student may read it after the reveal, unless they were removed.
    """
    seat = find_seat(person, code)
    if seat is None:
        return get_hosted_room(person, code), None
    if seat.room.host_id != person.pk and (seat.removed or not seat.room.revealed):
        raise Forbidden("The host has not shown you the results.")
    return seat.room, seat


def find_seat(person: Person, code: str) -> Seat | None:
    """Return the person's seat in the room with this code, or None."""
    if not person.pk:
        return None
    return Seat.objects.select_related("room").filter(room__code=normalize_code(code), person=person).first()


def get_seat(person: Person, code: str) -> Seat:
    """Return the person's seat in the room with this code, or raise `NotFound`."""
    if seat := find_seat(person, code):
        return seat
    raise NotFound("You have no seat in this room. Reload the page.")


def list_rooms(person: Person) -> QuerySet[Room]:
    """Return the rooms that the person hosts or has a seat in, newest first."""
    if not person.pk:
        return Room.objects.none()
    joined = person.seats.filter(removed=False).values("room")
    return Room.objects.filter(Q(host=person) | Q(pk__in=joined)).order_by("-created_at")


def list_students(room: Room) -> QuerySet[Seat]:
    """Return the students' seats in the order of joining, without programs and removed students."""
    return room.seats.filter(number__isnull=False, removed=False).order_by("number")
