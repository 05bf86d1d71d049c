"""Sending the replies of the machines that are witnesses in an imitation game.

A conversation that waits for a machine has `reply_owed_at` set, so a restart loses no reply.
"""

import logging
import re
import threading
from contextlib import closing, suppress
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.machines import persona
from mindpixel.machines.base import BaseMachine
from mindpixel.machines.eliza import Eliza
from mindpixel.rooms.actions import seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, Conversation, Role, Seat

logger = logging.getLogger(__name__)

# How long a worker has for a reply that it claimed. One that takes longer has probably died, so another
# worker asks again, and the first reply wins.
LEASE = timedelta(seconds=persona.RETRY_SECONDS + persona.TIMEOUT_SECONDS + 10)

# A machine is made to look as slow as a person. Each pair is a range that a value is drawn from.
READING_CHARACTERS_PER_SECOND = 25
THINKING_SECONDS = (1.5, 4)
TYPING_CHARACTERS_PER_SECOND = (3, 5.5)  # This is about 35 to 65 words a minute.
WALKING_OUT_SECONDS = (4, 10)

# This matches whole sentences, or failing that whole words, or failing that everything.
_WHOLE_SENTENCES_OR_WORDS = re.compile(r".*[.!?。！？]|.*(?= )|.*")


def send_replies() -> list[threading.Thread]:
    """Get a reply for each conversation that waits for a machine, and return the threads that were started.

    ELIZA replies at once. Each chat model is asked in a thread of its own, so a slow one delays nobody else.
    """
    now = timezone.now()
    threads = []
    for conversation in Conversation.objects.filter(reply_owed_at__lte=now).select_related("room", "witness"):
        unclaimed = Conversation.objects.filter(pk=conversation.pk, reply_owed_at=conversation.reply_owed_at)
        if conversation.witness.role == Role.ELIZA:
            _send_reply(conversation)
        elif unclaimed.update(reply_owed_at=now + LEASE):
            thread = threading.Thread(target=_ask_model, args=(conversation,), daemon=True)
            thread.start()
            threads.append(thread)
    return threads


def add_as_if_typed(conversation: Conversation, text: str) -> None:
    """Save a machine's reply, cut to length, to appear when a person would have finished typing it.

    The caller must hold the lock on the conversation's row.
    """
    if len(text) > MAX_MESSAGE_LENGTH and (
        match := _WHOLE_SENTENCES_OR_WORDS.match(text[:MAX_MESSAGE_LENGTH])
    ):
        text = match[0]
    question = conversation.written[-1]
    appears_at = max(timezone.now(), question.at + _draw_human_delay(question.text, text))
    conversation.messages.append([text, appears_at.isoformat()])
    conversation.reply_owed_at = None
    conversation.save(update_fields=["messages", "reply_owed_at"])


def _draw_human_delay(question: str, reply: str) -> timedelta:
    """Return a time that a person might take to read the question, think, and type the reply."""
    reading = len(question) / READING_CHARACTERS_PER_SECOND
    thinking = SECURE_RANDOM.uniform(*THINKING_SECONDS)
    typing = len(reply) / SECURE_RANDOM.uniform(*TYPING_CHARACTERS_PER_SECOND)
    return timedelta(seconds=reading + thinking + typing)


def _ask_model(conversation: Conversation) -> None:
    """Send a chat model's reply. This runs in its own thread, so it closes its database connection."""
    try:
        _send_reply(conversation)
    finally:
        connection.close()


def _send_reply(conversation: Conversation) -> None:
    """Ask the conversation's machine for its reply and save it, or end the conversation if it fails."""
    try:
        with closing(_build_witness(conversation)) as machine:
            text = machine.reply(conversation.texts)
    except Refusal as failure:
        logger.warning("A chat witness failed: %s", failure.detail)
        _end_after_failure(conversation, failure.detail)
    else:
        _save_reply(conversation, text)


def _build_witness(conversation: Conversation) -> BaseMachine:
    topic = conversation.room.topic
    if conversation.witness.role == Role.ELIZA:
        return Eliza(topic=topic, seed=conversation.pk)
    if not settings.WITNESS_URL:
        raise Refusal("MINDPIXEL_WITNESS_URL is not set for the worker.")
    return persona.PersonaModel(
        base_url=settings.WITNESS_URL,
        model=settings.WITNESS_MODEL,
        key=settings.WITNESS_KEY,
        persona=settings.WITNESS_PERSONA,
        topic=topic,
        notify=logger.info,
    )


@transaction.atomic
def _save_reply(conversation: Conversation, text: str) -> None:
    """Lock the conversation and add the reply, unless it is no longer waiting for this one."""
    current = Conversation.objects.select_for_update().filter(pk=conversation.pk).first()
    if current and current.reply_owed_at and len(current.messages) == len(conversation.messages):
        add_as_if_typed(current, text)


def _end_after_failure(conversation: Conversation, cause: str) -> None:
    """Record why the machine failed, and end its conversation.

    To the judge this looks like a person walking out, after as long as that might take.
    """
    with suppress(NotFound), transaction.atomic():
        room = seating.lock_room(conversation.room_id)
        Seat.objects.filter(pk=conversation.witness_id).update(fault=cause)
        room.conversations.filter(pk=conversation.pk).update(reply_owed_at=None)
        # A conversation whose time is up is left alone. The judge is deciding on all that they were shown.
        if running := room.conversations.filter(pk=conversation.pk, ends_at__gt=timezone.now()).first():
            seating.void_meeting(
                running, after=timedelta(seconds=SECURE_RANDOM.uniform(*WALKING_OUT_SECONDS))
            )
