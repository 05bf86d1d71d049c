"""A conversation between a judge and a witness. `transcripts` reads files of them."""

import hashlib
import json
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from mindpixel.core.text import clean_line

JUDGE, WITNESS = "judge", "witness"
HUMAN, MACHINE = "human", "machine"

_MASK = re.compile(r"<[A-Z][A-Z0-9_]+>")


class Turn(NamedTuple):
    role: str
    text: str


@dataclass(frozen=True)
class Conversation:
    """`witness` is the truth, if known, and `verdicts` are what human judges guessed."""

    id: str
    witness: str | None
    agent: str | None
    verdicts: tuple[str, ...]
    group: str
    turns: tuple[Turn, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "witness": self.witness,
            "agent": self.agent,
            "verdicts": list(self.verdicts),
            "group": self.group,
            "turns": [{"role": role, "text": text} for role, text in self.turns],
        }

    def spoken(self) -> list[Turn]:
        """The turns as they are scored: cleaned, and without those that leaves empty."""
        return [Turn(role, cleaned) for role, text in self.turns if (cleaned := clean(text))]

    def replies(self) -> list[str]:
        return [text for role, text in self.spoken() if role == WITNESS]

    def exchanges(self) -> list[tuple[str, str]]:
        """Questions with their answers. A run of turns by one side is one text."""
        runs = [
            Turn(role, " ".join(turn.text for turn in run))
            for role, run in groupby(self.spoken(), key=lambda turn: turn.role)
        ]
        return [(question.text, answer.text) for question, answer in pairwise(runs) if question.role == JUDGE]

    def fingerprint(self) -> bytes:
        """Of what was said alone. Models store these, so a change here needs a new model version."""
        return hashlib.sha256(json.dumps(self.spoken()).encode()).digest()[:16]


def clean(text: str) -> str:
    """One line with no masks such as <NAME>: they, and spacing, tell how a file was made, not who wrote."""
    return clean_line(_MASK.sub(" ", text))
