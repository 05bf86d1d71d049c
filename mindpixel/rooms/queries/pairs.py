"""Finding the judges and witnesses of a game who have not yet met."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from mindpixel.rooms.models import MACHINES, Format, Role, Room, Seat

Pair = tuple[Seat, Seat]


def find_pairs_to_meet(room: Room, seats: Iterable[Seat]) -> list[list[Pair]]:
    """Return, for each group, the (judge, witness) pairs among these seats that still need a round.

    A three-party game plans its rounds on the confederates alone, and then puts a machine beside each.
    """
    roles = [Role.CONFEDERATE] if room.format == Format.THREE_PARTY else [Role.CONFEDERATE, *MACHINES]
    return find_unmet_pairs(room, seats, witness_roles=roles)


def find_unmet_pairs(
    room: Room, seats: Iterable[Seat], *, witness_roles: Collection[Role]
) -> list[list[Pair]]:
    """Return, for each group, the judges and the witnesses in these roles who have not met."""
    met = set(room.conversations.values_list("judge", "witness"))
    groups: dict[int | None, list[Seat]] = defaultdict(list)
    for seat in seats:
        groups[seat.group].append(seat)
    return [
        [
            (judge, witness)
            for judge in members
            if judge.role == Role.JUDGE
            for witness in members
            if witness.role in witness_roles and (judge.pk, witness.pk) not in met
        ]
        for members in groups.values()
    ]
