"""A conversation between a judge, who asks, and a witness, who may be a human or a machine."""

import hashlib
import json
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from mindpixel.core.text import clean_line

# The roles of the two speakers.
JUDGE, WITNESS = "judge", "witness"
# The kinds of witness.
HUMAN, MACHINE = "human", "machine"

FINGERPRINT_BYTES = 16

_MASK = re.compile(r"<[A-Z][A-Z0-9_]+>")


class Turn(NamedTuple):
    """One message. Its role is JUDGE or WITNESS."""

    role: str
    text: str


@dataclass(frozen=True)
class Conversation:
    """The messages of one conversation, and its labels."""

    id: str
    # What the witness really was, HUMAN or MACHINE, or None if that is not known.
    witness: str | None
    # Which machine the witness was.
    agent: str | None
    # What human judges guessed that the witness was.
    verdicts: tuple[str, ...]
    # Conversations of one group, such as the two sides of a game, are never split between training and test.
    group: str
    turns: tuple[Turn, ...]

    def as_json(self) -> dict[str, Any]:
        """Return the conversation in the form that `transcripts.read_conversations` reads."""
        return {
            "id": self.id,
            "witness": self.witness,
            "agent": self.agent,
            "verdicts": list(self.verdicts),
            "group": self.group,
            "turns": [{"role": role, "text": text} for role, text in self.turns],
        }

    def cleaned_turns(self) -> list[Turn]:
        """Return the turns as they are scored: cleaned by `clean_message`, and without empty ones."""
        return [Turn(role, cleaned) for role, text in self.turns if (cleaned := clean_message(text))]

    def replies(self) -> list[str]:
        """Return the witness's cleaned messages."""
        return [text for role, text in self.cleaned_turns() if role == WITNESS]

    def exchanges(self) -> list[tuple[str, str]]:
        """Return each question with its answer. Consecutive messages from one side are joined."""
        joined_turns = [
            Turn(role, " ".join(turn.text for turn in turns))
            for role, turns in groupby(self.cleaned_turns(), key=lambda turn: turn.role)
        ]
        return [(first.text, second.text) for first, second in pairwise(joined_turns) if first.role == JUDGE]

    def fingerprint(self) -> bytes:
        """Return a hash of what was said, which ignores the id and the labels.

        Trained judges store fingerprints, so a change here needs a new `trained.FORMAT_VERSION`.
        """
        return hashlib.sha256(json.dumps(self.cleaned_turns()).encode()).digest()[:FINGERPRINT_BYTES]


def clean_message(text: str) -> str:
    """Return the text as one line, without masks such as <NAME>.

    Masks and spacing show how a file was made, and not who wrote the message.
    """
    return clean_line(_MASK.sub(" ", text))
