"""Sending messages in a game, and leaving a conversation.

No refusal here depends on the kind of witness, because that would tell the judge the answer.
"""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.text import MAX_EXCESS, clean_line, refuse_oversized
from mindpixel.rooms.actions import replying, seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, PROGRAMS, Conversation, Role, Seat

MAX_MESSAGES = 200


@transaction.atomic
def send_message(*, seat: Seat, conversation_id: str, number: int, text: str) -> None:
    """Add a message to one of this seat's conversations, while holding the lock on that conversation.

    `number` is the place of the message, counted from 1, so a message that is sent twice is stored once.
    """
    is_relay = seat.role == Role.RELAY
    text = _clean_message(text, is_relay=is_relay)
    locked = seat.conversations.select_for_update(of=["self"]).select_related("witness")
    conversation = _get_conversation(locked, conversation_id)
    now = timezone.now()
    is_judge = conversation.judge_id == seat.pk
    messages = conversation.seen_by(seat, now)
    if 0 < number <= len(messages):
        stored = messages[number - 1]
        # A relay's text may have been shortened when it was stored, so it cannot be compared.
        if stored.by_judge == is_judge and (is_relay or stored.text == text):
            return
    if not conversation.is_live(now):
        raise Conflict("This conversation has ended, so that was not sent.")
    judges_turn = len(messages) % 2 == 0
    if number != len(messages) + 1 or judges_turn != is_judge:
        raise Conflict("It is not your turn yet.")
    if number > MAX_MESSAGES:
        raise Conflict(f"A conversation has at most {MAX_MESSAGES} messages.")
    if is_relay:
        replying.add_as_if_typed(conversation, text)
        return
    conversation.messages.append([text, now.isoformat()])
    conversation.reply_owed_at = now if conversation.witness.role in PROGRAMS else None
    conversation.save(update_fields=["messages", "reply_owed_at"])


@transaction.atomic
def walk_out(*, seat: Seat, conversation_id: str) -> None:
    """End a live conversation and make it void. Either side may do so, for example if the other is rude."""
    seating.lock_room(seat.room_id)
    conversation = _get_conversation(seat.conversations, conversation_id)
    if conversation.is_live(timezone.now()):
        seating.void_meeting(conversation)


def _clean_message(text: str, *, is_relay: bool) -> str:
    if is_relay:
        # A relay pastes a chatbot's reply, which may have any length. Only its start is kept.
        text = text[:MAX_EXCESS]
    refuse_oversized(text, limit=MAX_MESSAGE_LENGTH, what="A message")
    text = clean_line(text)
    if not text or (len(text) > MAX_MESSAGE_LENGTH and not is_relay):
        raise Refusal(f"A message has 1 to {MAX_MESSAGE_LENGTH} characters.")
    return text


def _get_conversation(conversations: QuerySet[Conversation], conversation_id: str) -> Conversation:
    if conversation := conversations.filter(pk=clean_line(conversation_id[:MAX_EXCESS])).first():
        return conversation
    raise NotFound("You are not in that conversation. Reload the page.")
