"""Taking, leaving and handing back seats. Every change holds the room's lock."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from mindpixel.core.errors import Conflict, Forbidden, NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.core.text import clean_line, fold_for_search, refuse_oversized
from mindpixel.corpus.actions.seen import mark_seen
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import clean_code, new_code
from mindpixel.rooms.models import (
    MAX_SEATS,
    PROGRAMS,
    SEAT_CODE_LENGTH,
    Activity,
    Conversation,
    Phase,
    Role,
    Room,
    Seat,
)
from mindpixel.rooms.queries import rooms

MAX_NAME_LENGTH = 40
# Noting every poll would make each a write.
NOTE_PRESENCE_EVERY = timedelta(seconds=30)


@transaction.atomic
def join_room(
    *, person: Person, code: str, name: str = "", section: str = "", consents: bool = False
) -> Seat:
    """Joining again gives the same seat, so nobody is in both arms of a study."""
    room = lock(rooms.get_room(code).pk)
    if seat := rooms.find_seat(person, code):
        return seat
    if room.locked or room.phase != Phase.OPEN:
        raise Forbidden("This room takes nobody new. If you had a seat, ask the host to hand it back.")
    taken = list(room.seats.filter(number__isnull=False).values_list("name", "role"))
    if len(taken) >= MAX_SEATS:
        raise Conflict(f"This room is full: it has {MAX_SEATS:,} seats.")
    if room.sections and section not in room.sections:
        raise Refusal("Choose your section.")
    seat = Seat(room=room, number=len(taken) + 1, section=section if room.sections else "")
    if room.activity == Activity.STUDY:
        if not consents:
            raise Refusal("You can take part only if you agree to the text above.")
        # Randomised in blocks of two, so that the arms stay level.
        arms = Counter(role for _, role in taken)
        seat.role = min((Role.ANSWERER, Role.RATER), key=lambda arm: (arms[arm], SECURE_RANDOM.random()))
    else:
        seat.name = _free_name(name, [other for other, _ in taken])
        seat.role = Role.ANSWERER if room.activity == Activity.MIST else ""
    seat.order = SECURE_RANDOM.sample(range(len(room.items)), len(room.items))
    _give(seat, person)
    return seat


@transaction.atomic
def hand_back(*, host: Person, code: str, seat_id: int) -> Seat:
    """Undoes a removal, and gives a student's seat a code that moves it to whoever types it."""
    seat = _seat_for_host(host, code, seat_id)
    seat.removed = False
    if seat.role not in PROGRAMS:
        seat.code = seat.code or new_code(SEAT_CODE_LENGTH)
    seat.save(update_fields=["removed", "code"])
    return seat


@transaction.atomic
def claim(*, person: Person, code: str) -> Seat:
    offered = Seat.objects.filter(code=clean_code(code))
    if found := offered.first():
        lock(found.room_id)
    if not (seat := offered.select_for_update(no_key=True).first()):
        raise NotFound("No seat has that code. Each works once: ask the host for another.")
    # The phone has a seat already if they joined afresh before asking, or if it is a classmate's.
    if (other := rooms.find_seat(person, seat.room.code)) and other != seat:
        used = other.answers or other.conversations.exists()
        Seat.objects.filter(pk=other.pk).update(person=None, removed=other.removed or not used)
    seat.code, seat.seen_at = None, timezone.now()
    _give(seat, person)
    return seat


@transaction.atomic
def remove(*, host: Person, code: str, seat_id: int) -> None:
    """Their answers leave the report. Their finished conversations stay, being their partners' work too."""
    _vacate(_seat_for_host(host, code, seat_id))


@transaction.atomic
def withdraw_seat(*, seat: Seat) -> None:
    """Erase what a student wrote. The empty seat stays theirs, so that they cannot start again."""
    lock(seat.room_id)
    _vacate(seat, name="", section="", answers=[], survey=None)
    seat.conversations.update(
        messages=[], called_human=None, rank=None, reply_owed_at=None, void_at=timezone.now()
    )


def note_presence(seat: Seat) -> None:
    if seat.seen_at < (now := timezone.now()) - NOTE_PRESENCE_EVERY:
        Seat.objects.filter(pk=seat.pk).update(seen_at=now)


def lock(room_id: int) -> Room:
    if room := Room.objects.select_for_update(no_key=True).filter(pk=room_id).first():
        return room
    raise NotFound(rooms.NO_ROOM)


def cut_off(conversation: Conversation, after: timedelta = timedelta()) -> None:
    """Void it, and the one beside it. The caller holds the room's lock."""
    Conversation.objects.filter(judge=conversation.judge_id, round=conversation.round, void_at=None).update(
        void_at=min(timezone.now() + after, conversation.ends_at), reply_owed_at=None
    )


def _free_name(name: str, taken: list[str]) -> str:
    refuse_oversized(name, limit=MAX_NAME_LENGTH, what="A name")
    name = clean_line(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(f"Give a name of 1 to {MAX_NAME_LENGTH} characters, so that the host knows your seat.")
    if fold_for_search(name) in map(fold_for_search, taken):
        raise Conflict(
            "Someone here has that name. Add an initial, or if it is you, ask the host for your seat."
        )
    return name


def _give(seat: Seat, person: Person) -> None:
    seat.person = get_or_create_guest(person)
    seat.save()
    # They will see these questions' answers, after which a vote on one would not be blind.
    mark_seen(
        person=seat.person, question_ids=filter(None, (item.question_id for item in seat.room.mindpixels))
    )


def _seat_for_host(host: Person, code: str, seat_id: int) -> Seat:
    if seat := rooms.get_hosted_room(host, code, lock=True).seats.filter(pk=seat_id).first():
        return seat
    raise NotFound("This room has no such seat.")


def _vacate(seat: Seat, **changes: object) -> None:
    Seat.objects.filter(pk=seat.pk).update(removed=True, code=None, **changes)
    for conversation in seat.conversations.filter(ends_at__gt=timezone.now()):
        cut_off(conversation)
