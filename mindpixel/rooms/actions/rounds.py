"""Dealing a game's roles, and keeping its rounds. A round is only its conversations' deadline."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import DateTimeField, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from mindpixel.core.errors import Conflict
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.people.models import Person
from mindpixel.rooms.models import PROGRAMS, Activity, Conversation, Format, Phase, Role, Room, Seat
from mindpixel.rooms.queries import rooms
from mindpixel.rooms.rules import pairing

EXTENSION = timedelta(minutes=1)
STUDENTS_PARTS = (Role.JUDGE, Role.CONFEDERATE, Role.RELAY)


@transaction.atomic
def deal_roles(*, host: Person, code: str) -> None:
    """Afresh, for everyone who is here."""
    room = _open_game(host, code)
    if room.round:
        raise Conflict("The game has begun. Latecomers get a role when the next round starts.")
    if room.format == Format.UNSUSPECTING and room.seats.filter(role=Role.RELAY).exists():
        raise Conflict("The relays know the secret, so they cannot be given other parts.")
    room.seats.filter(role__in=PROGRAMS).delete()
    room.seats.update(role="", group=None)
    _place_newcomers(room)
    if not room.seats.exclude(role="").exists():
        raise Conflict("Nobody is here yet. Deal the roles once your students have joined.")


@transaction.atomic
def start_round(*, host: Person, code: str, number: int) -> None:
    """`number` makes a second click start nothing."""
    room, now = _open_game(host, code), timezone.now()
    if number != room.round + 1:
        return
    if any(conversation.live(now) for conversation in room.conversations.filter(round=room.round)):
        raise Conflict("This round is still running. Wait for it, or end it.")
    _place_newcomers(room)
    seats = list(room.seats.all())
    tables = {
        judge: [witness]
        for pairs in rooms.pairs_to_meet(room, seats)
        for judge, witness in pairing.match(pairs, SECURE_RANDOM).items()
    }
    if not tables:
        raise Conflict("No judge who is here has a witness left to meet.")
    if room.format == Format.THREE_PARTY:
        _add_machines(room, seats, tables)
    ends_at = now + timedelta(minutes=room.minutes)
    Conversation.objects.bulk_create(
        Conversation(room=room, round=number, side=side, judge=judge, witness=witness, ends_at=ends_at)
        for judge, witnesses in tables.items()
        for side, witness in enumerate(SECURE_RANDOM.sample(witnesses, len(witnesses)))
    )
    Room.objects.filter(pk=room.pk).update(round=number)


@transaction.atomic
def extend_round(*, host: Person, code: str) -> None:
    """Also reopens a round that ran out, as during a power cut, for judges who have not decided."""
    room, now = _open_game(host, code), Value(timezone.now(), DateTimeField())
    room.conversations.filter(round=room.round, called_human=None, void_at=None).update(
        ends_at=Greatest("ends_at", now) + EXTENSION
    )


@transaction.atomic
def end_round(*, host: Person, code: str) -> Room:
    now, room = timezone.now(), rooms.get_hosted_room(host, code, lock=True)
    room.conversations.filter(ends_at__gt=now).update(ends_at=now)
    return room


@transaction.atomic
def finish(*, host: Person, code: str) -> None:
    """No more rounds. Judges who decide at the end are asked now."""
    room = end_round(host=host, code=code)
    Room.objects.filter(pk=room.pk, activity=Activity.GAME, phase=Phase.OPEN).update(phase=Phase.CLOSING)


def _open_game(host: Person, code: str) -> Room:
    room = rooms.get_hosted_room(host, code, lock=True)
    if room.activity != Activity.GAME or room.phase != Phase.OPEN:
        raise Conflict("This room has no more rounds to play.")
    return room


def _place_newcomers(room: Room) -> None:
    """Enough of them make groups of their own. A few fill gaps, or join as judges."""
    seats = list(room.seats.all())
    newcomers = [seat for seat in seats if seat.present and not seat.role]
    groups = sorted({seat.group for seat in seats if seat.group is not None})
    witnesses = room.confederates + room.relays + room.elizas + room.chat_models
    judges = room.confederates if room.format == Format.THREE_PARTY else witnesses
    full = pairing.Shape(judges, room.confederates, room.relays)
    if not groups or len(newcomers) >= sum(full):
        first = max(groups, default=-1) + 1
        formed = pairing.form_groups({seat: seat.section for seat in newcomers}, full, SECURE_RANDOM)
        for number, group in enumerate(formed, first):
            _seat_group(room, number, group)
        return
    for seat in newcomers:
        seat.role, seat.group = min(
            _vacancies(seats, groups, full), key=lambda place: _classmates(seat, seats, *place)
        )
        seat.save(update_fields=["role", "group"])


def _seat_group(room: Room, number: int, group: pairing.Group[Seat]) -> None:
    """ELIZAs make up for a group that would have no machine, or too few to set beside its confederates."""
    for role, members in zip(STUDENTS_PARTS, group, strict=True):
        Seat.objects.filter(pk__in=[seat.pk for seat in members]).update(role=role, group=number)
    least = len(group.confederates) if room.format == Format.THREE_PARTY else 1
    elizas = max(room.elizas, least - len(group.relays) - room.chat_models)
    for role in [Role.ELIZA] * elizas + [Role.MODEL] * room.chat_models:
        _add_program(room, role, number)


def _vacancies(seats: list[Seat], groups: list[int], full: pairing.Shape) -> list[tuple[Role, int]]:
    """The most needed first: the parts that a group has least of, for its size. A judge always fits."""
    here = Counter((seat.role, seat.group) for seat in seats if seat.present)
    filled = {
        (role, group): here[role, group] / wanted
        for role, wanted in zip(STUDENTS_PARTS, full, strict=True)
        for group in groups
        if wanted and (here[role, group] < wanted or role == Role.JUDGE)
    }
    return sorted(filled, key=filled.__getitem__)


def _classmates(seat: Seat, seats: list[Seat], role: Role, group: int) -> bool:
    """Whether this place would pair the student with someone of their own section."""
    facing = {Role.JUDGE: Role.CONFEDERATE, Role.CONFEDERATE: Role.JUDGE}.get(role)
    return bool(seat.section) and any(
        (other.group, other.role, other.section) == (group, facing, seat.section) for other in seats
    )


def _add_machines(room: Room, seats: list[Seat], tables: dict[Seat, list[Seat]]) -> None:
    """Set a machine beside each confederate: one that the judge has not met, or failing that a new ELIZA."""
    for pairs in rooms.pairs_to_meet(room, seats, partners=True):
        for judge, machine in pairing.match(
            [pair for pair in pairs if pair[0] in tables], SECURE_RANDOM
        ).items():
            tables[judge].append(machine)
    for judge, witnesses in tables.items():
        if len(witnesses) == 1:
            witnesses.append(_add_program(room, Role.ELIZA, judge.group))


def _add_program(room: Room, role: Role, group: int | None) -> Seat:
    name = rooms.chat_model_name()[:80] if role == Role.MODEL else role.label
    return Seat.objects.create(room=room, role=role, group=group, name=name)
