"""What a class is too small for: the witnesses that the host asked for and cannot have."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from mindpixel.rooms.models import Format, Role, Room, Seat
from mindpixel.rooms.rules.placement import STUDENT_ROLES, get_full_shape

# A three-party group that has more machines than confederates uses its machines in this order.
MACHINE_PRIORITY = (Role.RELAY, Role.MODEL, Role.ELIZA)


class Shortfall(NamedTuple):
    """The students that one group lacks."""

    roles: list[Role]
    explanation: str


def find_shortfalls(room: Room, seats: Collection[Seat]) -> list[Shortfall]:
    """Return what each group lacks, and why. Before the deal, return what a deal would lack now."""
    full = get_full_shape(room)
    need = f"The parts that you asked for need at least {full.min_size} students."
    groups = _list_groups(seats)
    shortfalls = []
    for members in groups:
        if missing := _describe_missing(room, Counter(seat.role for seat in members)):
            lack = " and ".join(missing.values())
            explanation = f"{need} Group {members[0].group_name} was formed with fewer, so it has {lack}."
            shortfalls.append(Shortfall(list(missing), explanation + _describe_machines(room, members)))
    here = sum(seat.present for seat in seats)
    if not groups and 0 < here < full.min_size:
        missing = _describe_missing(room, dict(zip(STUDENT_ROLES, full.fit_to(here), strict=True)))
        lack = " and ".join(missing.values())
        shortfalls.append(Shortfall(list(missing), f"{need} With {here} here, a deal gives {lack}."))
    return shortfalls


def list_spare_machines(seats: Iterable[Seat]) -> list[Seat]:
    """Return the machines of a three-party game that have no confederate to be put beside."""
    spare = []
    for members in _list_groups(seats):
        machines = [
            seat for role in MACHINE_PRIORITY for seat in members if seat.role == role and seat.present
        ]
        spare += machines[sum(seat.role == Role.CONFEDERATE for seat in members) :]
    return spare


def _list_groups(seats: Iterable[Seat]) -> list[list[Seat]]:
    groups: dict[int, list[Seat]] = {}
    for seat in sorted(seats, key=lambda seat: seat.pk):
        if seat.group is not None:
            groups.setdefault(seat.group, []).append(seat)
    return [groups[number] for number in sorted(groups)]


def _describe_missing(room: Room, dealt: Mapping[str, int]) -> dict[Role, str]:
    """Return a phrase, such as "1 of the 2 confederates" or "no relay", for each role that is not filled."""
    return {
        role: f"{dealt[role]} of the {asked} {role}s" if dealt[role] else f"no {role}"
        for role, asked in ((Role.CONFEDERATE, room.confederates), (Role.RELAY, room.relays))
        if dealt[role] < asked
    }


def _describe_machines(room: Room, members: list[Seat]) -> str:
    """Return a space and a sentence on what a group's missing students mean for its programs, if anything."""
    if room.format == Format.THREE_PARTY and (spare := list_spare_machines(members)):
        return f" Each machine needs a confederate beside it, which leaves out {', '.join(map(str, spare))}."
    if sum(seat.role == Role.ELIZA for seat in members) > room.elizas:
        return " ELIZA stands in, so that the group has enough machines."
    return ""
