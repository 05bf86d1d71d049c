"""ELIZA (Weizenbaum 1966). It finds a keyword, splits the sentence around it, and repeats a piece.

Our script plays a student rather than a therapist. It is in English.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mindpixel.machines import eliza_script
from mindpixel.machines.base import BaseMachine

# Repeating a longer piece would read as an echo.
MAX_ECHO_WORDS = 8

_RULES = [
    (re.compile(rf"\b(?:{pattern})(?!\w)"), templates.split("|"))
    for pattern, templates in eliza_script.RULES.items()
]
_POSSESSION = re.compile(r"\bmy (\w+)")
_PRONOUN = re.compile(rf"\b({'|'.join(eliza_script.REFLECTIONS)})\b")
_WORD = re.compile(r"[\w']+")


@dataclass(frozen=True)
class Eliza(BaseMachine):
    """ELIZA as a machine. Without a `seed`, the conversation's first message is the seed."""

    topic: str = ""
    seed: str = ""

    def describe(self) -> dict[str, Any]:
        return {"model": "baseline: eliza"}

    def describe_conversation(self) -> dict[str, Any]:
        return self.describe()

    def reply(self, turns: Sequence[str]) -> str:
        return choose_reply(turns, topic=self.topic, seed=self.seed or turns[0])


def choose_reply(turns: Sequence[str], *, topic: str = "", seed: str = "") -> str:
    """Choose ELIZA's next message, avoiding any that it has already sent.

    `turns` alternate, and start and end with the other side. The same turns and seed give the same message.
    """
    rng = random.Random(f"{seed} {len(turns)}")
    already_said = set(turns[1::2])
    stalling = eliza_script.STALLING.split("|")
    for candidates in (*_apply_rules(turns[-1]), _list_changes_of_subject(turns, topic), stalling):
        unused = [line for line in candidates if line not in already_said]
        if unused:
            return rng.choice(unused)
    return rng.choice(stalling)


def _apply_rules(message: str) -> Iterator[list[str]]:
    """Yield the possible replies for each match of a rule, in the script's order."""
    clauses = _split_clauses(message)
    for pattern, templates in _RULES:
        for match in filter(None, map(pattern.search, clauses)):
            pieces = [_swap_pronouns(piece or "") for piece in match.groups()]
            can_repeat = all(0 < len(piece.split()) <= MAX_ECHO_WORDS for piece in pieces)
            yield [template.format(*pieces) for template in templates if can_repeat or "{" not in template]


def _list_changes_of_subject(turns: Sequence[str], topic: str) -> list[str]:
    """Return replies about the topic, or about something that the other side called "my" earlier."""
    lines = [
        template.format(possession)
        for turn in turns[:-1:2]
        for possession in _POSSESSION.findall(turn.lower())
        for template in eliza_script.MEMORY.split("|")
    ]
    if topic:
        lines += [template.format(topic) for template in eliza_script.ON_TOPIC.split("|")]
    return lines


def _split_clauses(message: str) -> list[str]:
    """Return the message's clauses, with short forms spelled out.

    The last clause comes first, since that is where people put their question.
    """
    clauses = re.split(r"[.,;!?]+|\bbut\b", message.lower().replace("’", "'"))
    return [
        " ".join(eliza_script.SPELLED_OUT.get(word, word) for word in _WORD.findall(clause))
        for clause in reversed(clauses)
    ]


def _swap_pronouns(piece: str) -> str:
    return _PRONOUN.sub(lambda match: eliza_script.REFLECTIONS[match[0]], piece.strip())
