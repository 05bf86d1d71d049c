"""Making a room, and what its host does to the whole of it."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction

from mindpixel.core import randomness
from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import Forbidden, Refusal
from mindpixel.core.text import clean_line, clean_lines
from mindpixel.corpus.models import Pool
from mindpixel.machines import baselines
from mindpixel.mist.queries import pools
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import new_code
from mindpixel.rooms.actions import rounds
from mindpixel.rooms.models import MAX_ITEMS, ROOM_CODE_LENGTH, Activity, Format, Phase, Room
from mindpixel.rooms.queries import rooms

MAX_SECTIONS = 12
MAX_WITNESSES = 10


def corpus_items(*, size: int, language: str, topic: str = "") -> list[Mindpixel]:
    if size % 2 or not 2 <= size <= MAX_ITEMS:
        raise Refusal(
            f"The number of questions must be even, from 2 to {MAX_ITEMS}: half the answers are yes."
        )
    return pools.draw_items(pool=Pool.PRACTICE, language=language, topic=topic, size=size)


def make_test(*, host: Person, items: Sequence[Mindpixel], **fields: Any) -> Room:
    """A battery is half yes and half no, so the last items of the longer side are left out."""
    yes, no = ([item for item in items if item.answer is side] for side in (True, False))
    kept = pools.shuffled([item for pair in zip(yes, no, strict=False) for item in pair])
    if not kept:
        raise Refusal("A test needs questions whose answer is yes, and as many whose answer is no.")
    scores = []
    for baseline in baselines.available(seed=randomness.SECURE_RANDOM.getrandbits(32), home=settings.HOME):
        given = baseline.answer_all([item.text for item in kept])
        scores.append(
            [baseline.name, sum(item.answer is said for item, said in zip(kept, given, strict=True))]
        )
    return _make(host, Activity.MIST, items=kept, baselines=scores, **fields)


def make_study(*, host: Person, items: Sequence[Mindpixel], consent: str, **fields: Any) -> Room:
    consent = clean_lines(consent)
    if not consent:
        raise Refusal("A study needs a consent text.")
    return _make(host, Activity.STUDY, items=list(items), consent=consent, **fields)


def make_game(
    *,
    host: Person,
    format: str = Format.VERDICT,
    confederates: int = 2,
    elizas: int = 1,
    chat_models: int = 0,
    relays: int = 0,
    topic: str = "",
    chatbot: str = "",
    **fields: Any,
) -> Room:
    machines = elizas + chat_models + relays
    if chat_models and not rooms.may_use_chat_model(host):
        raise Forbidden("The operator has not given you a chat model. Use ELIZA or relays.")
    if not (confederates and machines and confederates + machines <= MAX_WITNESSES):
        raise Refusal(
            f"A group needs a confederate and a machine, and has at most {MAX_WITNESSES} witnesses."
        )
    if format == Format.THREE_PARTY and machines > confederates:
        raise Refusal("A three-party game sets each machine beside a confederate. Add confederates.")
    if relays and not clean_line(chatbot):
        raise Refusal("Name the web chatbot that the relays will copy.")
    fields |= {"confederates": confederates, "elizas": elizas, "chat_models": chat_models, "relays": relays}
    return _make(
        host, Activity.GAME, format=format, topic=clean_line(topic), chatbot=clean_line(chatbot), **fields
    )


def _make(host: Person, activity: str, *, title: str, sections: Sequence[str] = (), **fields: Any) -> Room:
    if host.banned:
        raise Forbidden("A moderator has closed rooms to you.")
    names = list(dict.fromkeys(filter(None, map(clean_line, sections))))
    if len(names) > MAX_SECTIONS or any(len(name) > 40 for name in names):
        raise Refusal(f"A room has at most {MAX_SECTIONS} sections, each named in at most 40 characters.")
    room = Room(
        host=get_or_create_guest(host),
        activity=activity,
        title=clean_line(title) or "Room",
        sections=names,
        **fields,
    )
    while True:
        room.code = new_code(ROOM_CODE_LENGTH)
        try:
            with transaction.atomic():
                room.save()
            return room
        except IntegrityError:
            if not Room.objects.filter(code=room.code).exists():
                raise


def set_locked(*, host: Person, code: str, locked: bool) -> None:
    Room.objects.filter(pk=rooms.get_hosted_room(host, code).pk).update(locked=locked)


@transaction.atomic
def reveal(*, host: Person, code: str) -> None:
    """Nothing more is answered afterwards, since the key is out."""
    room = rounds.end_round(host=host, code=code)
    Room.objects.filter(pk=room.pk).update(phase=Phase.REVEALED)


@transaction.atomic
def delete(*, host: Person, code: str) -> None:
    rooms.get_hosted_room(host, code, lock=True).delete()
