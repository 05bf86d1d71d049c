"""Small made-up conversations: casual humans and formal machines."""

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


def chat(*texts, id="1", witness=None, agent=None, verdicts=(), group=None):
    """The judge speaks first, and then each in turn."""
    turns = tuple(Turn(("judge", "witness")[place % 2], text) for place, text in enumerate(texts))
    return Conversation(id, witness, agent, tuple(verdicts), group or id, turns)


def chats(pairs, *, seed=0, group=None, alike=False):
    random, made = Random(seed), []
    for number in range(pairs):
        for witness, phrases in (("human", CASUAL), ("machine", CASUAL if alike else FORMAL)):
            exchanges = [(random.choice(QUESTIONS), " ".join(random.sample(phrases, 2))) for _ in range(3)]
            texts = [text for exchange in exchanges for text in exchange]
            made.append(chat(*texts, id=f"{witness}-{number}", witness=witness, group=group or str(number)))
    return made


def write(path, conversations):
    path.write_text("".join(json.dumps(each.as_json()) + "\n" for each in conversations))
    return path
