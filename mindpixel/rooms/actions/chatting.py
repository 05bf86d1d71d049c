"""What players do in a game. No refusal here depends on what kind of witness it is."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.text import MAX_EXCESS, clean_line, refuse_oversized
from mindpixel.rooms.actions import replying, seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, PROGRAMS, Conversation, Role, Seat
from mindpixel.rooms.queries import stages

MAX_MESSAGES = 200


@transaction.atomic
def say(*, seat: Seat, conversation_id: str, number: int, text: str) -> None:
    """`number` is the message's place, so one that is sent twice is kept once."""
    if pasted := seat.role == Role.RELAY:
        # A chatbot's reply may have any length, and only its start is kept.
        text = text[:MAX_EXCESS]
    refuse_oversized(text, limit=MAX_MESSAGE_LENGTH, what="A message")
    text = clean_line(text)
    if not text or (len(text) > MAX_MESSAGE_LENGTH and not pasted):
        raise Refusal(f"A message has 1 to {MAX_MESSAGE_LENGTH} characters.")
    locked = seat.conversations.select_for_update(of=["self"]).select_related("witness")
    conversation, now = _find(locked, conversation_id), timezone.now()
    judging = conversation.judge_id == seat.pk
    shown = conversation.seen_by(seat, now)
    if (
        0 < number <= len(shown)
        and (sent := shown[number - 1]).by_judge == judging
        and (pasted or sent.text == text)
    ):
        return
    if not conversation.live(now):
        raise Conflict("This conversation has ended, so that was not sent.")
    if number != len(shown) + 1 or (number % 2 == 1) != judging:
        raise Conflict("It is not your turn yet.")
    if number > MAX_MESSAGES:
        raise Conflict(f"A conversation has at most {MAX_MESSAGES} messages.")
    if pasted:
        replying.add_as_if_typed(conversation, text)
        return
    conversation.messages.append([text, now.isoformat()])
    conversation.reply_owed_at = now if conversation.witness.role in PROGRAMS else None
    conversation.save(update_fields=["messages", "reply_owed_at"])


@transaction.atomic
def walk_out(*, seat: Seat, conversation_id: str) -> None:
    """Either side may void a conversation, as when the other is rude."""
    seating.lock(seat.room_id)
    if (conversation := _find(seat.conversations, conversation_id)).live(timezone.now()):
        seating.cut_off(conversation)


@transaction.atomic
def decide(*, seat: Seat, round: int, human: str) -> None:
    """`human` is the id of the conversation that was with a person, or empty if none was."""
    stage = _stage(seat)
    if (stage.name, stage.step) != ("verdict", round):
        return
    ids = [pane.id for pane in stage.panes]
    if human not in ids and (human or len(ids) > 1):
        raise Refusal("Choose the witness that you take for the person.")
    _record(seat, {pk: pk == human for pk in ids})


@transaction.atomic
def rank(*, seat: Seat, ranks: Sequence[int | None], people: int) -> None:
    """Ranks in the order of meeting, 1 being the most human. The first `people` are above the line."""
    stage = _stage(seat)
    if stage.name != "rank":
        return
    size = len(stage.panes)
    if len(ranks) != size or set(ranks) != set(range(1, size + 1)):
        raise Refusal(f"Give each witness a different place, from 1 to {size}.")
    if not 0 <= people <= size:
        raise Refusal("Say how many of them you take for people.")
    for pane, place in zip(stage.panes, ranks, strict=True):
        seat.judged.filter(pk=pane.id).update(rank=place, called_human=(place or 0) <= people)


@transaction.atomic
def guess(*, seat: Seat, human: Mapping[str, bool], suspected: bool) -> None:
    """The unsuspecting test's only question, about every partner at once."""
    stage = _stage(seat)
    if stage.name != "guess":
        return
    if set(human) != {pane.id for pane in stage.panes}:
        raise Refusal("Answer for each of your partners.")
    _record(seat, human)
    Seat.objects.filter(pk=seat.pk).update(survey={"suspected": suspected})


def _find(conversations: QuerySet[Conversation], conversation_id: str) -> Conversation:
    if found := conversations.filter(pk=clean_line(conversation_id[:MAX_EXCESS])).first():
        return found
    raise NotFound("You are not in that conversation. Reload the page.")


def _stage(seat: Seat) -> stages.Stage:
    """Under the room's lock, so that no verdict lands after the reveal."""
    seat.room = seating.lock(seat.room_id)
    return stages.current(seat)


def _record(seat: Seat, human: Mapping[str, bool]) -> None:
    for pk, called_human in human.items():
        seat.judged.filter(pk=pk).update(called_human=called_human)
