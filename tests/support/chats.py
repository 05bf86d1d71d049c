"""Small made-up conversations, in which the humans write casually and the machines write formally."""

import json
from random import Random

from mindpixel.judge.conversations import Conversation, Turn

QUESTIONS = ["Is snow cold?", "Do dogs bark?", "Is a knife sharp?", "Is fire hot?"]
CASUAL = [
    "lol yeah",
    "dunno tbh",
    "nah mate",
    "haha ok",
    "yep i guess",
    "ugh snow",
    "my dog does",
    "umm fire",
]
FORMAL = ["Certainly.", "That is correct.", "Snow is cold.", "Indeed it is so.", "Dogs bark.", "Fire is hot."]


def make_chat(*texts, id="1", witness=None, agent=None, verdicts=(), group=None):
    """Return a conversation in which the judge says the first text, the witness the second, and so on."""
    turns = tuple(Turn("witness" if index % 2 else "judge", text) for index, text in enumerate(texts))
    return Conversation(id, witness, agent, tuple(verdicts), group or id, turns)


def make_chat_pairs(count, *, seed=0, group=None, alike=False):
    """Return `count` conversations with a human and as many with a machine. Each pair is a group.

    With `group`, they are all in that one group. With `alike`, the machines write as the humans do.
    """
    rng = Random(seed)
    conversations = []
    for number in range(count):
        for witness, phrases in (("human", CASUAL), ("machine", CASUAL if alike else FORMAL)):
            exchanges = [(rng.choice(QUESTIONS), " ".join(rng.sample(phrases, 2))) for _ in range(3)]
            texts = [text for exchange in exchanges for text in exchange]
            conversations.append(
                make_chat(*texts, id=f"{witness}-{number}", witness=witness, group=group or str(number))
            )
    return conversations


def write_chats(path, conversations):
    """Write the conversations as JSON lines, and return the path."""
    path.write_text("".join(json.dumps(conversation.as_json()) + "\n" for conversation in conversations))
    return path
