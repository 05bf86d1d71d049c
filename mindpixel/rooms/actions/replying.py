"""The programs' side of a game. A reply owed is a mark on its conversation, so a restart loses none."""

import logging
import re
import threading
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.machines import eliza, persona
from mindpixel.machines.chat import ChatEndpoint
from mindpixel.rooms.actions import seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, Conversation, Role, Seat

logger = logging.getLogger(__name__)

TIMEOUT = 40
# A worker that has not finished by now has probably died. Another asks again, and the first reply wins.
LEASE = timedelta(seconds=persona.RETRY_SECONDS + TIMEOUT + 10)

# Whole sentences, or failing that whole words.
_WHOLE = re.compile(r".*[.!?。！？]|.*(?= )|.*")


def send_replies() -> list[threading.Thread]:
    """Each chat model is asked in a thread of its own, so a slow one delays nobody else. Returns those."""
    threads, now = [], timezone.now()
    for conversation in Conversation.objects.filter(reply_owed_at__lte=now).select_related("room", "witness"):
        unclaimed = Conversation.objects.filter(pk=conversation.pk, reply_owed_at=conversation.reply_owed_at)
        if conversation.witness.role == Role.ELIZA:
            text = eliza.reply(conversation.texts, topic=conversation.room.topic, seed=conversation.pk)
            _deliver(conversation, text)
        elif unclaimed.update(reply_owed_at=now + LEASE):
            threads.append(threading.Thread(target=_ask_model, args=(conversation,), daemon=True))
            threads[-1].start()
    return threads


def add_as_if_typed(conversation: Conversation, text: str) -> None:
    """A machine's reply, cut to length. It appears after reading, a thought, and 35 to 65 words a minute."""
    if len(text) > MAX_MESSAGE_LENGTH and (whole := _WHOLE.match(text[:MAX_MESSAGE_LENGTH])):
        text = whole[0]
    question = conversation.written[-1]
    seconds = (
        len(question.text) / 25 + SECURE_RANDOM.uniform(1.5, 4) + len(text) / SECURE_RANDOM.uniform(3, 5.5)
    )
    appears = max(timezone.now(), question.at + timedelta(seconds=seconds))
    conversation.messages.append([text, appears.isoformat()])
    conversation.reply_owed_at = None
    conversation.save(update_fields=["messages", "reply_owed_at"])


def _ask_model(conversation: Conversation) -> None:
    try:
        text = persona.reply(
            _endpoint, conversation.texts, persona=settings.WITNESS_PERSONA, topic=conversation.room.topic
        )
    except Refusal as failure:
        logger.warning("A chat witness failed: %s", failure.detail)
        _give_up(conversation, failure.detail)
    else:
        _deliver(conversation, text)
    finally:
        connection.close()


def _endpoint(max_tokens: int) -> ChatEndpoint:
    if not settings.WITNESS_URL:
        raise Refusal("MINDPIXEL_WITNESS_URL is not set for the worker.")
    return ChatEndpoint(
        settings.WITNESS_URL,
        model=settings.WITNESS_MODEL,
        key=settings.WITNESS_KEY,
        temperature=0.9,
        max_tokens=max_tokens,
        timeout=TIMEOUT,
        notify=logger.info,
    )


@transaction.atomic
def _deliver(asked: Conversation, text: str) -> None:
    conversation = Conversation.objects.select_for_update().filter(pk=asked.pk).first()
    if conversation and conversation.reply_owed_at and len(conversation.messages) == len(asked.messages):
        add_as_if_typed(conversation, text)


def _give_up(asked: Conversation, cause: str) -> None:
    """To the judge this looks like a person walking out, after as long as that might take."""
    with suppress(NotFound), transaction.atomic():
        room = seating.lock(asked.room_id)
        Seat.objects.filter(pk=asked.witness_id).update(fault=cause)
        room.conversations.filter(pk=asked.pk).update(reply_owed_at=None)
        # Once time is up the judge is deciding, on all that they were shown.
        if conversation := room.conversations.filter(pk=asked.pk, ends_at__gt=timezone.now()).first():
            seating.cut_off(conversation, after=timedelta(seconds=SECURE_RANDOM.uniform(4, 10)))
