"""Starting and ending the rounds of a game.

A round has no row and no timer of its own. It lasts until the `ends_at` of its conversations.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import DateTimeField, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from mindpixel.core.errors import Conflict
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.people.models import Person
from mindpixel.rooms.actions import roles, seating
from mindpixel.rooms.models import MACHINES, Conversation, Format, Phase, Role, Room, Seat
from mindpixel.rooms.queries.pairs import find_pairs_to_meet, find_unmet_pairs
from mindpixel.rooms.rules.pairing import choose_pairs
from mindpixel.rooms.rules.shortfalls import list_spare_machines

EXTENSION = timedelta(minutes=1)


@transaction.atomic
def start_round(*, host: Person, code: str, number: int) -> None:
    """Place any latecomers, pair the judges with witnesses, and open their conversations.

    Nothing happens unless `number` is that of the next round, so a second click starts nothing.
    """
    room = roles.lock_open_game(host, code)
    now = timezone.now()
    if number != room.round + 1:
        return
    if any(conversation.is_live(now) for conversation in room.conversations.filter(round=room.round)):
        raise Conflict("This round is still running. Wait for it, or end it.")
    roles.place_newcomers(room)
    seats = list(room.seats.all())
    present = [seat for seat in seats if seat.present]
    witnesses_by_judge = {
        judge: [witness]
        for pairs in find_pairs_to_meet(room, present)
        for judge, witness in choose_pairs(pairs, SECURE_RANDOM).items()
    }
    if not witnesses_by_judge:
        raise Conflict("No round was started, because nobody who is here has a partner left to meet.")
    if room.format == Format.THREE_PARTY:
        spare = list_spare_machines(seats)
        _add_machines(room, [seat for seat in present if seat not in spare], witnesses_by_judge)
    ends_at = now + timedelta(minutes=room.minutes)
    Conversation.objects.bulk_create(
        Conversation(room=room, round=number, side=side, judge=judge, witness=witness, ends_at=ends_at)
        for judge, witnesses in witnesses_by_judge.items()
        for side, witness in enumerate(SECURE_RANDOM.sample(witnesses, len(witnesses)))
    )
    Room.objects.filter(pk=room.pk).update(round=number)


@transaction.atomic
def extend_round(*, host: Person, code: str) -> None:
    """Add time to the latest round for the judges who have not decided.

    This also reopens a round whose time has run out, for example during a power cut.
    """
    room = roles.lock_open_game(host, code)
    now = Value(timezone.now(), DateTimeField())
    undecided = room.conversations.filter(round=room.round, called_human=None, void_at=None)
    if not undecided.update(ends_at=Greatest("ends_at", now) + EXTENSION):
        raise Conflict("No time was added, because every chat of this round is over for good.")


@transaction.atomic
def end_round(*, host: Person, code: str) -> Room:
    """End every conversation that is still running, and return the locked room."""
    now = timezone.now()
    room = seating.lock_hosted_room(host, code)
    room.conversations.filter(ends_at__gt=now).update(ends_at=now)
    return room


@transaction.atomic
def finish_game(*, host: Person, code: str) -> None:
    """End the last round. The judges who give their verdicts at the end are asked for them now."""
    room = end_round(host=host, code=code)
    if room.can_play_rounds:
        Room.objects.filter(pk=room.pk).update(phase=Phase.CLOSING)


def _add_machines(room: Room, seats: list[Seat], witnesses_by_judge: dict[Seat, list[Seat]]) -> None:
    """Put a machine beside each confederate: one that the judge has not met, or else a new ELIZA."""
    for pairs in find_unmet_pairs(room, seats, witness_roles=MACHINES):
        playing = [(judge, machine) for judge, machine in pairs if judge in witnesses_by_judge]
        for judge, machine in choose_pairs(playing, SECURE_RANDOM).items():
            witnesses_by_judge[judge].append(machine)
    for judge, witnesses in witnesses_by_judge.items():
        if len(witnesses) == 1:
            witnesses.append(roles.add_program(room, Role.ELIZA, judge.group))
