"""The roles that a game's groups need, and where a latecomer fits best."""

from collections import Counter
from collections.abc import Sequence

from mindpixel.rooms.models import Format, Role, Room, Seat
from mindpixel.rooms.rules.pairing import Group, Shape

# These are in the order of the fields of `Shape` and `Group`.
STUDENT_ROLES = (Role.JUDGE, Role.CONFEDERATE, Role.RELAY)


def get_full_shape(room: Room) -> Shape:
    """Return the students of a full group, which has enough judges to keep its witnesses busy."""
    witnesses = room.confederates + room.relays + room.elizas + room.chat_models
    judges = room.confederates if room.format == Format.THREE_PARTY else witnesses
    return Shape(judges, room.confederates, room.relays)


def choose_programs(room: Room, group: Group[Seat]) -> list[Role]:
    """Return the role of each program that a new group needs.

    Extra ELIZAs fill in if the group would have no machine, or too few to put beside its confederates.
    """
    machines_needed = len(group.confederates) if room.format == Format.THREE_PARTY else 1
    elizas = max(room.elizas, machines_needed - len(group.relays) - room.chat_models)
    return [Role.ELIZA] * elizas + [Role.MODEL] * room.chat_models


def choose_place(
    latecomer: Seat, seats: Sequence[Seat], groups: Sequence[int], full: Shape
) -> tuple[Role, int]:
    """Return the most needed role and group, avoiding those that face the latecomer's own section."""
    vacancies = _list_vacancies(seats, groups, full)
    for role, group in vacancies:
        if not _faces_own_section(latecomer, seats, role, group):
            return role, group
    return vacancies[0]


def _list_vacancies(seats: Sequence[Seat], groups: Sequence[int], full: Shape) -> list[tuple[Role, int]]:
    """Return each (role, group) that has room, the least filled first. There is always room for a judge."""
    present = Counter((seat.role, seat.group) for seat in seats if seat.present)
    share_filled = {
        (role, group): present[role, group] / wanted
        for role, wanted in zip(STUDENT_ROLES, full, strict=True)
        for group in groups
        if wanted and (present[role, group] < wanted or role == Role.JUDGE)
    }
    return sorted(share_filled, key=lambda place: share_filled[place])


def _faces_own_section(seat: Seat, seats: Sequence[Seat], role: Role, group: int) -> bool:
    """Return whether this role and group would pair the student with someone from their own section."""
    opposite_role = {Role.JUDGE: Role.CONFEDERATE, Role.CONFEDERATE: Role.JUDGE}.get(role)
    return bool(seat.section) and any(
        (other.group, other.role, other.section) == (group, opposite_role, seat.section) for other in seats
    )
