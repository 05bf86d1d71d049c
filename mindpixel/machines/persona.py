"""A chat model that plays a person in the imitation game."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line
from mindpixel.machines.base import BaseMachine, Notify
from mindpixel.machines.chat_endpoint import ChatEndpoint

DEFAULT_PERSONA = (
    "In this supervised classroom exercise you play a student who chats by phone with a stranger. Stay in "
    "character. Write one short, casual line of plain text, with no lists and no formatting. Be polite, and "
    "give or ask for no names or other identifying details."
)
TEMPERATURE = 0.9
TIMEOUT_SECONDS = 40
# A busy endpoint is tried again for only this long, because a judge is waiting.
RETRY_SECONDS = 10
# The first cap is enough for a message, and stops a small model from rambling. The second is for a model
# that used up the first one on thinking.
TOKEN_CAPS = (120, 2048)


@dataclass(frozen=True)
class PersonaModel(BaseMachine):
    """A chat model that is told to play `persona`, or else DEFAULT_PERSONA. It connects for each reply."""

    base_url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    persona: str
    topic: str
    notify: Notify

    def describe(self) -> dict[str, Any]:
        # The part of the name before a slash may be a path on the operator's disk.
        name = self.model.rpartition("/")[2]
        return {"model": name, "settings": {"temperature": TEMPERATURE}, "asked_singly": True}

    def reply(self, turns: Sequence[str]) -> str:
        """Return the model's next message as one line. An empty reply raises a Refusal."""
        messages = self._build_messages(turns)
        stop_retrying = threading.Event()
        timer = threading.Timer(RETRY_SECONDS, stop_retrying.set)
        timer.start()
        try:
            for max_tokens in TOKEN_CAPS:
                with closing(self._connect(max_tokens)) as endpoint:
                    completion = endpoint.complete(messages, stop=stop_retrying)
                if text := clean_line(completion.text):
                    return text
                if completion.cut_off_reason != "length":
                    break
        finally:
            timer.cancel()
        raise Refusal("The model's reply was empty.")

    def _build_messages(self, turns: Sequence[str]) -> list[dict[str, str]]:
        instructions = self.persona or DEFAULT_PERSONA
        if self.topic:
            instructions += f" Keep to this topic: {self.topic}."
        messages = [{"role": "system", "content": instructions}]
        for index, text in enumerate(turns):
            messages.append({"role": "user" if index % 2 == 0 else "assistant", "content": text})
        return messages

    def _connect(self, max_tokens: int) -> ChatEndpoint:
        return ChatEndpoint(
            self.base_url,
            model=self.model,
            key=self.key,
            temperature=TEMPERATURE,
            max_tokens=max_tokens,
            timeout=TIMEOUT_SECONDS,
            notify=self.notify,
        )
