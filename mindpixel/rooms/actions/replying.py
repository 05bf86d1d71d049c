"""Sending the replies of the machines that are witnesses in an imitation game.

A conversation that waits for a machine has `reply_owed_at` set, so a restart loses no reply.
"""

import logging
import re
import threading
from contextlib import closing, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.machines import persona
from mindpixel.machines.base import BaseMachine
from mindpixel.machines.chat_endpoint import Busy, Filtered, KeyRefused, WrongEndpoint
from mindpixel.machines.eliza import Eliza
from mindpixel.machines.transport import TimedOut, parse_url
from mindpixel.rooms.actions import seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, Conversation, Role, Seat

logger = logging.getLogger(__name__)

# A worker renews its claim on a reply for as long as it waits for the model. If the claim runs out, that
# worker has probably died, so another one asks again. The first reply wins.
LEASE = timedelta(seconds=6)
SECONDS_BETWEEN_RENEWALS = 2

ADVICE: dict[type[Refusal], str] = {
    KeyRefused: (
        "The site's operator must set MINDPIXEL_WITNESS_KEY to a key that it accepts, and restart the site."
    ),
    WrongEndpoint: "The site's operator must check MINDPIXEL_WITNESS_URL and MINDPIXEL_WITNESS_MODEL.",
    Busy: "It may be too busy for this many groups.",
    Filtered: "That ended one chat, and the model can still take part in others.",
    TimedOut: "It may be too slow for this many groups.",
}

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
    threads = []
    waiting = Conversation.objects.filter(reply_owed_at__lte=timezone.now())
    for conversation in waiting.select_related("room", "witness"):
        if conversation.witness.role == Role.ELIZA:
            _send_reply(conversation)
        elif _claim(conversation):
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


def _claim(conversation: Conversation) -> bool:
    """Claim the reply or renew the claim. Return False if it was sent, or another worker has claimed it."""
    until = timezone.now() + LEASE
    unchanged = Conversation.objects.filter(pk=conversation.pk, reply_owed_at=conversation.reply_owed_at)
    if not unchanged.update(reply_owed_at=until):
        return False
    conversation.reply_owed_at = until
    return True


def _renew_claim(conversation: Conversation, done: threading.Event) -> None:
    """Renew the claim until `done` is set. It keeps no connection, as many replies may be on their way."""
    while not done.wait(SECONDS_BETWEEN_RENEWALS):
        try:
            if not _claim(conversation):
                return
        except Error as error:
            logger.warning("The claim on a chat witness's reply was not renewed: %s", error)
        finally:
            connection.close()


def _ask_model(conversation: Conversation) -> None:
    """Send a chat model's reply. This runs in its own thread, so it closes its database connection."""
    done = threading.Event()
    threading.Thread(target=_renew_claim, args=(conversation, done), daemon=True).start()
    try:
        _send_reply(conversation)
    finally:
        done.set()
        connection.close()


def _send_reply(conversation: Conversation) -> None:
    """Ask the conversation's machine for its reply and save it, or end the conversation if it fails."""
    try:
        with closing(_build_witness(conversation)) as machine:
            text = machine.reply(conversation.texts)
    except Refusal as failure:
        cause = f"{failure.detail} {ADVICE.get(type(failure), '')}".strip()
        logger.warning("A chat witness failed: %s", cause)
        _end_after_failure(conversation, cause)
    else:
        _save_reply(conversation, text)
        if conversation.witness.fault:
            Seat.objects.filter(pk=conversation.witness_id).update(fault="")


def _build_witness(conversation: Conversation) -> BaseMachine:
    topic = conversation.room.topic
    if conversation.witness.role == Role.ELIZA:
        return Eliza(topic=topic, seed=conversation.pk)
    if not settings.WITNESS_URL:
        raise Refusal("MINDPIXEL_WITNESS_URL is not set for the worker.")
    parse_url(settings.WITNESS_URL, option="MINDPIXEL_WITNESS_URL")
    return persona.PersonaModel(
        base_url=settings.WITNESS_URL,
        model=settings.WITNESS_MODEL,
        key=settings.WITNESS_KEY,
        persona=settings.WITNESS_PERSONA,
        topic=topic,
        notify=logger.info,
    )


def _lock_if_waiting(conversation: Conversation) -> Conversation | None:
    """Lock the conversation and return it as it is now, unless it is no longer waiting for this reply."""
    current = Conversation.objects.select_for_update().filter(pk=conversation.pk).first()
    if current and current.reply_owed_at and len(current.messages) == len(conversation.messages):
        return current
    return None


@transaction.atomic
def _save_reply(conversation: Conversation, text: str) -> None:
    if current := _lock_if_waiting(conversation):
        add_as_if_typed(current, text)


def _end_after_failure(conversation: Conversation, cause: str) -> None:
    """Record why the machine failed, and end its conversation.

    To the judge this looks like a person walking out, after as long as that might take.
    """
    with suppress(NotFound), transaction.atomic():
        room = seating.lock_room(conversation.room_id)
        current = _lock_if_waiting(conversation)
        if current is None:
            return
        Seat.objects.filter(pk=current.witness_id).update(fault=cause)
        room.conversations.filter(pk=current.pk).update(reply_owed_at=None)
        # A conversation whose time is up is left alone. The judge is deciding on all that they were shown.
        if current.ends_at > timezone.now():
            seating.void_meeting(
                current, after=timedelta(seconds=SECURE_RANDOM.uniform(*WALKING_OUT_SECONDS))
            )
