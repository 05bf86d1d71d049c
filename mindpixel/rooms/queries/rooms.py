"""Finding rooms and seats, and how far a room has got."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from math import ceil
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from mindpixel.core.errors import NotFound
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import clean_code
from mindpixel.rooms.models import MACHINES, Activity, Conversation, Format, Role, Room, Seat
from mindpixel.rooms.rules import pairing

NO_ROOM = "There is no room with that code. Check it, or ask whether the room was deleted."


class Meeting(NamedTuple):
    """What one judge decides on: a conversation, or two side by side."""

    conversations: list[Conversation]
    now: datetime

    @property
    def round(self) -> int:
        return self.conversations[0].round

    @property
    def live(self) -> bool:
        return all(conversation.live(self.now) for conversation in self.conversations)

    @property
    def seconds_left(self) -> int:
        return ceil((self.conversations[0].ends_at - self.now).total_seconds()) if self.live else 0

    @property
    def void(self) -> bool:
        """It was cut off, or it ended before a witness had said anything."""
        return not self.live and any(
            conversation.void_at or len(conversation.shown(self.now)) < 2
            for conversation in self.conversations
        )

    @property
    def undecided(self) -> bool:
        return not (self.live or self.void) and self.conversations[0].called_human is None


def meetings(conversations: Iterable[Conversation]) -> list[Meeting]:
    """In the order of their rounds."""
    together: dict[tuple[int, int], list[Conversation]] = defaultdict(list)
    for conversation in sorted(conversations, key=lambda one: (one.round, one.judge_id, one.side)):
        together[conversation.round, conversation.judge_id].append(conversation)
    now = timezone.now()
    return [Meeting(conversations, now) for conversations in together.values()]


def get_room(code: str) -> Room:
    if found := Room.objects.filter(code=clean_code(code)).first():
        return found
    raise NotFound(NO_ROOM)


def get_hosted_room(person: Person, code: str, *, lock: bool = False) -> Room:
    rooms = Room.objects.select_for_update(no_key=True) if lock else Room.objects.all()
    if person.pk and (found := rooms.filter(code=clean_code(code), host=person).first()):
        return found
    raise NotFound("You host no room with that code. Use the browser or the account that made it.")


def find_seat(person: Person, code: str) -> Seat | None:
    if not person.pk:
        return None
    return Seat.objects.select_related("room").filter(room__code=clean_code(code), person=person).first()


def get_seat(person: Person, code: str) -> Seat:
    if found := find_seat(person, code):
        return found
    raise NotFound("You have no seat in this room. Reload the page.")


def rooms_of(person: Person) -> QuerySet[Room]:
    if not person.pk:
        return Room.objects.none()
    seated = person.seats.filter(removed=False).values("room")
    return Room.objects.filter(Q(host=person) | Q(pk__in=seated)).order_by("-created_at")


def students(room: Room) -> QuerySet[Seat]:
    return room.seats.filter(number__isnull=False, removed=False).order_by("number")


def may_use_chat_model(person: Person) -> bool:
    """It may cost the operator money, so on a public site they choose who does."""
    allowed = not settings.SITE_URL or person.is_staff or person.username in settings.WITNESS_HOSTS
    return bool(settings.WITNESS_URL) and allowed


def chat_model_name() -> str:
    """Without its publisher, or its place on the operator's disk."""
    return settings.WITNESS_MODEL.rpartition("/")[2]


def pairs_to_meet(
    room: Room, seats: Iterable[Seat], *, partners: bool = False
) -> list[list[tuple[Seat, Seat]]]:
    """For each group, its judges and witnesses who are here and have not met.

    A three-party game is planned on its confederates; `partners` gives the machines to set beside them.
    """
    roles: tuple[Role, ...] = (Role.CONFEDERATE, *MACHINES)
    if room.format == Format.THREE_PARTY:
        roles = roles[1:] if partners else roles[:1]
    met = set(room.conversations.values_list("judge", "witness"))
    groups: dict[int | None, list[Seat]] = defaultdict(list)
    for one in seats:
        if one.present:
            groups[one.group].append(one)
    return [
        [
            (judge, witness)
            for judge in members
            if judge.role == Role.JUDGE
            for witness in members
            if witness.role in roles and (judge.pk, witness.pk) not in met
        ]
        for members in groups.values()
    ]


def roll(room: Room) -> list[tuple[Seat, list[tuple[Seat, int]]]]:
    """Every seat, with its partners in the latest round and how many messages it has sent each."""
    seats = {one.pk: one for one in room.seats.order_by("removed", "group", "role", "number")}
    chats = defaultdict(list)
    for one in room.conversations.filter(round=room.round):
        chats[one.judge_id].append((seats[one.witness_id], (len(one.messages) + 1) // 2))
        chats[one.witness_id].append((seats[one.judge_id], len(one.messages) // 2))
    return [(one, chats[pk]) for pk, one in seats.items()]


def progress(room: Room) -> dict[str, Any]:
    """For the projector, so it holds no answer and nobody's role."""
    seated = list(students(room))
    if room.activity != Activity.GAME:
        return {"students": seated, "finished": sum(one.finished for one in seated)}
    held = meetings(room.conversations.all())
    live = [meeting for meeting in held if meeting.live]
    deciding = {meeting.conversations[0].judge_id for meeting in held if meeting.undecided}
    to_meet = map(pairing.rounds_needed, pairs_to_meet(room, room.seats.all()))
    return {
        "students": seated,
        "away": sum(not one.present for one in seated),
        "dealt": any(one.role for one in seated),
        "live": len(live),
        "seconds_left": max((meeting.seconds_left for meeting in live), default=0),
        "said": sum(len(one.shown(meeting.now)) for meeting in held for one in meeting.conversations),
        "deciding": len(deciding.intersection(one.pk for one in seated)),
        # Latecomers get their parts when a round starts, so there is one for them.
        "rounds_left": max([*to_meet, int(any(one.present and not one.role for one in seated))]),
    }
