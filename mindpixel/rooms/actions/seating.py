"""Taking, leaving and handing back seats. Every such change is made while holding the room's lock."""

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
from mindpixel.people.rules.tokens import new_code, normalize_code
from mindpixel.rooms.models import (
    ERASED,
    MACHINES,
    MAX_SEATS,
    PROGRAMS,
    SEAT_CODE_LENGTH,
    Activity,
    Conversation,
    Role,
    Room,
    Seat,
)
from mindpixel.rooms.queries.rooms import (
    NO_ROOM,
    NOT_THE_HOST,
    filter_hosted_room,
    find_seat,
    get_room,
    list_students,
)

MAX_NAME_LENGTH = 40
# Recording every poll would turn each one into a write.
RECORD_PRESENCE_EVERY = timedelta(seconds=30)


@transaction.atomic
def join_room(
    *, person: Person, code: str, name: str = "", section: str = "", consents: bool = False
) -> Seat:
    """Give the person a seat. Joining again returns the same seat, so nobody is in both arms of a study."""
    room = lock_room(get_room(code).pk)
    # A new guest has no row yet, unless their first tap made one while this one waited for the lock.
    person = get_or_create_guest(person)
    if seat := find_seat(person, code):
        return seat
    if not room.takes_new_students:
        raise Forbidden("This room takes nobody new. If you had a seat, ask the host to hand it back.")
    taken = list(room.seats.filter(number__isnull=False).values_list("name", flat=True))
    if len(taken) >= MAX_SEATS:
        raise Conflict(f"This room is full: it has {MAX_SEATS:,} seats.")
    if room.sections and section not in room.sections:
        raise Refusal("Choose your section.")
    seat = Seat(room=room, number=len(taken) + 1, section=section if room.sections else "")
    if room.activity == Activity.STUDY:
        if not consents:
            raise Refusal("You can take part only if you agree to the text above.")
        seat.role = _choose_arm(room)
    else:
        seat.name = _clean_name(name, taken)
        seat.role = Role.ANSWERER if room.activity == Activity.MIST else ""
    seat.order = SECURE_RANDOM.sample(range(len(room.items)), len(room.items))
    _assign_seat(seat, person)
    return seat


@transaction.atomic
def hand_back_seat(*, host: Person, code: str, seat_id: int) -> Seat:
    """Undo any removal, and give a student's seat a code that moves the seat to whoever types it."""
    seat = _get_seat_as_host(host, code, seat_id)
    seat.removed = False
    if seat.role not in PROGRAMS:
        seat.code = seat.code or new_code(SEAT_CODE_LENGTH)
    seat.save(update_fields=["removed", "code"])
    return seat


@transaction.atomic
def claim_seat(*, person: Person, code: str) -> Seat:
    """Move a seat to the person who typed its code. Each code works once."""
    with_code = Seat.objects.filter(code=normalize_code(code))
    if unlocked_seat := with_code.first():
        lock_room(unlocked_seat.room_id)
    # Read it again under the lock, because someone else may have used the code in the meantime.
    seat = with_code.select_for_update(no_key=True).first()
    if seat is None:
        raise NotFound("No seat has that code. Each works once: ask the host for another.")
    # The phone already has a seat if the student joined again before asking, or borrowed a classmate's phone.
    old_seat = find_seat(person, seat.room.code)
    if old_seat and old_seat != seat:
        has_work = old_seat.answers or old_seat.conversations.exists()
        Seat.objects.filter(pk=old_seat.pk).update(person=None, removed=old_seat.removed or not has_work)
    seat.code = None
    seat.seen_at = timezone.now()
    _assign_seat(seat, person)
    return seat


@transaction.atomic
def remove_seat(*, host: Person, code: str, seat_id: int) -> None:
    """Remove a student or a program from the room.

    Their answers leave the report. Their finished conversations stay, because those are also the work of
    their partners.
    """
    _vacate(_get_seat_as_host(host, code, seat_id))


@transaction.atomic
def withdraw_seat(*, seat: Seat) -> None:
    """Erase a student's name, answers, messages and verdicts. Other students' messages and verdicts stay.

    The empty seat stays theirs, so that they cannot start again.
    """
    lock_room(seat.room_id)
    _vacate(seat, name="", section="", answers=[], steps_back=0, unsent_comment="", survey=None)
    seat.judged.update(called_human=None, rank=None)
    for conversation in seat.conversations.select_for_update(of=["self"]).select_related("witness"):
        _erase_messages(conversation, seat)
        # Only a student can erase, so a verdict that was given from now on would not be blind.
        if conversation.called_human is None:
            void_meeting(conversation)


def record_presence(seat: Seat) -> None:
    """Record that the student's page is open, so that they do not count as away."""
    now = timezone.now()
    if seat.seen_at < now - RECORD_PRESENCE_EVERY:
        Seat.objects.filter(pk=seat.pk).update(seen_at=now)


def lock_hosted_room(host: Person, code: str) -> Room:
    """Lock the room until the transaction ends and return it, or refuse if this person is not its host."""
    if room := filter_hosted_room(host, code).select_for_update(no_key=True).first():
        return room
    raise NotFound(NOT_THE_HOST)


def lock_room(room_id: int) -> Room:
    """Lock the room until the transaction ends, and return it as it is now."""
    if room := Room.objects.select_for_update(no_key=True).filter(pk=room_id).first():
        return room
    raise NotFound(NO_ROOM)


def void_meeting(conversation: Conversation, after: timedelta = timedelta()) -> None:
    """Make the conversation void, and also the one beside it in a three-party game.

    This takes effect after the delay `after`. The caller holds the room's lock.
    """
    Conversation.objects.filter(judge=conversation.judge_id, round=conversation.round, void_at=None).update(
        void_at=min(timezone.now() + after, conversation.ends_at), reply_owed_at=None
    )


def _choose_arm(room: Room) -> Role:
    """Return the smaller arm of a study, or a random one if they are equal, so that the arms stay level.

    Subjects who withdrew or were removed do not count, because they are not in the report.
    """
    sizes = Counter(list_students(room).values_list("role", flat=True))
    return min((Role.ANSWERER, Role.RATER), key=lambda arm: (sizes[arm], SECURE_RANDOM.random()))


def _clean_name(name: str, taken: list[str]) -> str:
    refuse_oversized(name, limit=MAX_NAME_LENGTH, what="A name")
    name = clean_line(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(f"Give a name of 1 to {MAX_NAME_LENGTH} characters, so that the host knows your seat.")
    if fold_for_search(name) in map(fold_for_search, taken):
        raise Conflict(
            "Someone here has that name. Add an initial, or if it is you, ask the host for your seat."
        )
    return name


def _assign_seat(seat: Seat, person: Person) -> None:
    seat.person = get_or_create_guest(person)
    seat.save()
    # The student will see the answers to these questions, so a later vote on one would not be blind.
    question_ids = [item.question_id for item in seat.room.mindpixels if item.question_id]
    mark_seen(person=seat.person, question_ids=question_ids)


def _erase_messages(conversation: Conversation, seat: Seat) -> None:
    """Erase the text of the seat's messages. Their times stay, to show that the conversation took place.

    A machine's replies go with its judge's messages, because they often repeat them.
    """
    is_judge = conversation.judge_id == seat.pk
    for stored, message in zip(conversation.messages, conversation.written, strict=True):
        if message.by_judge == is_judge or (is_judge and conversation.witness.role in MACHINES):
            stored[0] = ERASED
    conversation.reply_owed_at = None
    conversation.save(update_fields=["messages", "reply_owed_at"])


def _get_seat_as_host(host: Person, code: str, seat_id: int) -> Seat:
    if seat := lock_hosted_room(host, code).seats.filter(pk=seat_id).first():
        return seat
    raise NotFound("This room has no such seat.")


def _vacate(seat: Seat, **changes: object) -> None:
    """Mark the seat as removed, apply any other changes to it, and cut off its live conversations."""
    Seat.objects.filter(pk=seat.pk).update(removed=True, code=None, **changes)
    for conversation in seat.conversations.filter(ends_at__gt=timezone.now()):
        void_meeting(conversation)
