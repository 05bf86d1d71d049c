"""Giving the students of a game their roles and groups, and adding the programs that play beside them."""

from django.db import transaction

from mindpixel.core.errors import Conflict
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.people.models import Person
from mindpixel.rooms.actions import seating
from mindpixel.rooms.models import MAX_LABEL_LENGTH, PROGRAMS, Role, Room, Seat
from mindpixel.rooms.rules import pairing, placement
from mindpixel.rooms.rules.chat_model import get_chat_model_name
from mindpixel.rooms.rules.controls import deals_only_once


@transaction.atomic
def deal_roles(*, host: Person, code: str) -> None:
    """Give everyone who is here a new role and group. The host can repeat this until the first round."""
    room = lock_open_game(host, code)
    if room.round:
        raise Conflict("The game has begun. Latecomers get a part when the next round starts.")
    if deals_only_once(room) and room.seats.filter(role=Role.RELAY).exists():
        raise Conflict("The parts of this room can be dealt only once.")
    room.seats.filter(role__in=PROGRAMS).delete()
    room.seats.update(role="", group=None)
    place_newcomers(room)
    if not room.seats.exclude(role="").exists():
        raise Conflict("Nobody is here yet. Deal the parts once your students have joined.")


def lock_open_game(host: Person, code: str) -> Room:
    """Lock and return the host's room, or refuse if it is not a game that can have more rounds."""
    room = seating.lock_hosted_room(host, code)
    if not room.can_play_rounds:
        raise Conflict("This room has no more rounds to play.")
    return room


def place_newcomers(room: Room) -> None:
    """Give a role and a group to each student who is here and has none. The caller holds the room's lock.

    If there are enough of them, they form new groups. Otherwise they fill vacancies, or join as extra judges.
    """
    seats = list(room.seats.all())
    newcomers = [seat for seat in seats if seat.present and not seat.role]
    group_numbers = sorted({seat.group for seat in seats if seat.group is not None})
    full = placement.get_full_shape(room)
    if not group_numbers or len(newcomers) >= full.size:
        new_groups = pairing.form_groups({seat: seat.section for seat in newcomers}, full, SECURE_RANDOM)
        first_number = max(group_numbers, default=-1) + 1
        for number, group in enumerate(new_groups, first_number):
            _save_group(room, number, group)
        return
    for seat in newcomers:
        seat.role, seat.group = placement.choose_place(seat, seats, group_numbers, full)
        seat.save(update_fields=["role", "group"])


def add_program(room: Room, role: Role, group: int | None) -> Seat:
    """Create a seat for ELIZA or for the chat model. The caller holds the room's lock."""
    name = get_chat_model_name()[:MAX_LABEL_LENGTH] if role == Role.MODEL else role.label
    return Seat.objects.create(room=room, role=role, group=group, name=name)


def _save_group(room: Room, number: int, group: pairing.Group[Seat]) -> None:
    for role, members in zip(placement.STUDENT_ROLES, group, strict=True):
        Seat.objects.filter(pk__in=[seat.pk for seat in members]).update(role=role, group=number)
    for role in placement.choose_programs(room, group):
        add_program(room, role, number)
