"""A chat model that plays a person in the imitation game."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line
from mindpixel.machines.chat import ChatEndpoint

DEFAULT_PERSONA = (
    "In this supervised classroom exercise you play a student who chats by phone with a stranger. Stay in "
    "character. Write one short, casual line of plain text, with no lists and no formatting. Be polite, and "
    "give or ask for no names or other identifying details."
)
# A busy endpoint is tried again for this long. A judge is waiting.
RETRY_SECONDS = 10
# The first holds a message, and stops a small model from rambling. The second is for one that thinks first.
TOKEN_CAPS = (120, 2048)


def reply(connect: Callable[[int], ChatEndpoint], turns: Sequence[str], *, persona: str, topic: str) -> str:
    """`turns` alternate, starting and ending with the judge. `connect` takes a token cap."""
    brief = (persona or DEFAULT_PERSONA) + (f" Keep to this topic: {topic}." if topic else "")
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
    stop = threading.Event()
    timer = threading.Timer(RETRY_SECONDS, stop.set)
    timer.start()
    try:
        for cap in TOKEN_CAPS:
            with closing(connect(cap)) as endpoint:
                said = endpoint.complete([{"role": "system", "content": brief}, *messages], stop=stop)
            if text := clean_line(said.text):
                return text
            if said.cut_by != "length":
                break
    finally:
        timer.cancel()
    raise Refusal("The model's reply was empty.")
