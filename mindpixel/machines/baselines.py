"""Machines with no understanding, which show what a score is worth. They see only the questions."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindpixel.core.errors import Refusal
from mindpixel.machines.answerer import Answer, Answers

if TYPE_CHECKING:
    from mindpixel.lexicon.storage import Lexicon

NAMES = ("yes", "no", "random", "pmi")


@dataclass(frozen=True)
class Baseline:
    """`home` is the data folder, where `pmi` finds its lexicon."""

    name: str
    seed: int
    home: Path

    @property
    def identity(self) -> object:
        return ["baseline", self.name]

    @property
    def version(self) -> str:
        """Raises a Refusal, with advice, if it cannot run here."""
        return self._lexicon.description["checksum"][:8] if self.name == "pmi" else "1"

    def describe(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"seed": self.seed} if self.name == "random" else {}
        if self.name == "pmi":
            settings["lexicon"] = self._lexicon.description
        return {"model": f"baseline: {self.name}", "settings": settings, "asked_singly": True}

    def answer_all(self, texts: Sequence[str]) -> list[bool | None]:
        """None where it has no evidence."""
        if self.name in ("yes", "no"):
            return [self.name == "yes"] * len(texts)
        if self.name == "random":
            # random() is the one method whose sequence Python promises to keep.
            coin = random.Random(self.seed)
            return [coin.random() < 0.5 for _ in texts]
        if self.name == "pmi":
            from mindpixel.lexicon import pmi

            return [pmi.answer(self._lexicon, text) for text in texts]
        raise Refusal(f"There is no baseline of that name. Choose from: {', '.join(NAMES)}.")

    def answer(self, questions: Mapping[int, str]) -> Answers:
        yield from zip(questions, self.answer_all(list(questions.values())), strict=True)

    def reusable(self, saved: Mapping[int, Answer]) -> Mapping[int, Answer]:
        """None, or the recorded seed would not give these answers again."""
        return {}

    @cached_property
    def _lexicon(self) -> "Lexicon":
        from mindpixel.lexicon import storage  # NumPy is slow to import, and only pmi needs it

        return storage.load(self.home)


def available(*, seed: int, home: Path) -> list[Baseline]:
    """Those that can run here."""
    found = []
    for name in NAMES:
        baseline = Baseline(name, seed, home)
        with suppress(Refusal):
            if baseline.version:
                found.append(baseline)
    return found
