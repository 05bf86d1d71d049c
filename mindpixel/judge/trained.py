"""The trained judge, and its file. `training` makes one; scoring needs NumPy alone."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindpixel.judge.conversations import Conversation
from mindpixel.judge.features import FEATURES, measure
from mindpixel.judge.lsa import Space
from mindpixel.judge.ngrams import count_ngrams, telling_words
from mindpixel.lexicon.archives import ABOUT, Archive, Arrays, checksum, pack, unpack, until_changed, verify

DEFAULT_FILE = "judge.npz"
VERSION = 1
ADVICE = "Train one with `mindpixel judge train FILE`, on labelled conversations such as a room's export."
ARCHIVE = Archive("judge", VERSION, ADVICE)

# A judge has one set of weights that needs no lexicon, and another if it was trained with one.
PLAIN, WITH_LSA = "plain", "with_lsa"
REASONS = 5

# No measure counts for more than this many standard deviations, however unlike the training it is.
_CLIP = 3
_EXAMPLES, _EXAMPLE_LENGTH = 3, 20


@dataclass(frozen=True)
class Score:
    """A reason's number is what it added to the log-odds of a human."""

    human: float | None
    reasons: list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Judge:
    """`about` and `arrays` are as stored: docs/judge.md lists them."""

    about: Mapping[str, Any]
    arrays: Arrays

    @property
    def description(self) -> dict[str, Any]:
        return {name: self.about[name] for name in ("files", "human", "machine", "trained_at")}

    @property
    def base_rate(self) -> float:
        """The chance of a human, before anything is said."""
        return self.about["human"] / (self.about["human"] + self.about["machine"])

    def trained_on(self, conversation: Conversation) -> bool:
        return conversation.fingerprint() in self._fingerprints

    def notice(self, space: Space | None) -> str:
        """A sentence if the judge must do without the LSA that it learned with, and otherwise empty."""
        if self.about["lsa"] is None or self._fits(space):
            return ""
        fate = "that is not here" if space is None else "that has since been replaced"
        return f"The judge was trained with a lexicon {fate}, so it scores without LSA."

    def score(self, conversation: Conversation, space: Space | None) -> Score:
        if not (replies := conversation.replies()):
            return Score(None, [])
        kind, lsa = (
            (WITH_LSA, space.humanness(conversation)) if space and self._fits(space) else (PLAIN, None)
        )
        weights, (intercept, usual_wording) = self.arrays[kind], self.arrays[f"{kind}_offsets"]
        values = standardise(np.array(measure(conversation, lsa)), self.arrays["mean"], self.arrays["spread"])
        parts = values * weights[: len(FEATURES)]
        wording, shares = self._wording(replies, weights[len(FEATURES) :])
        reasons = [
            (phrases[bool(value > 0)], float(part))
            for phrases, value, part in zip(FEATURES.values(), values, parts, strict=True)
        ]
        unusual = float(wording - usual_wording)
        reasons.append((_name_wording(telling_words(replies, shares), unusual), unusual))
        reasons.sort(key=lambda reason: -abs(reason[1]))
        log_odds = intercept + parts.sum() + wording
        return Score((1 + math.tanh(log_odds / 2)) / 2, [reason for reason in reasons[:REASONS] if reason[1]])

    def _fits(self, space: Space | None) -> bool:
        return space is not None and space.checksum == self.about["lsa"]

    def _wording(self, replies: list[str], weights: NDArray[Any]) -> tuple[float, dict[str, float]]:
        """The n-grams' part of the log-odds, and what one occurrence of each adds."""
        known = {ngram: count for ngram, count in count_ngrams(replies).items() if ngram in self._index}
        columns, counts = [self._index[ngram] for ngram in known], np.array(list(known.values()))
        values = (1 + np.log(counts)) * self.arrays["rarity"][columns]
        parts = values / (np.linalg.norm(values) or 1) * weights[columns]
        return float(parts.sum()), dict(zip(known, (parts / counts).tolist(), strict=True))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {ngram: number for number, ngram in enumerate(unpack(self.arrays["ngrams"]))}

    @cached_property
    def _fingerprints(self) -> frozenset[bytes]:
        return frozenset(row.tobytes() for row in self.arrays["fingerprints"])


def standardise(values: NDArray[Any], mean: NDArray[Any], spread: NDArray[Any]) -> NDArray[np.float64]:
    """What could not be measured counts as average."""
    return np.nan_to_num((values - mean) / spread).clip(-_CLIP, _CLIP)


def save(judge: Judge, path: Path) -> None:
    ARCHIVE.save(path, {**judge.about, "checksum": checksum(_sealed(judge))}, judge.arrays)


@until_changed
def load(path: Path) -> Judge:
    with ARCHIVE.open(path) as (about, stored):
        expected = about.pop("checksum")
        judge = Judge(about, {name: stored[name] for name in stored if name != ABOUT})
        verify(_sealed(judge), expected)
        return judge


def _sealed(judge: Judge) -> Arrays:
    return {**judge.arrays, ABOUT: pack([json.dumps(dict(judge.about), sort_keys=True)])}


def _name_wording(words: Mapping[str, float], direction: float) -> str:
    telling = [word for word, part in words.items() if part * direction > 0 and len(word) <= _EXAMPLE_LENGTH]
    telling.sort(key=lambda word: -abs(words[word]))
    examples = ", ".join(f"“{word}”" for word in telling[:_EXAMPLES])
    return f"spelling and wording, such as {examples}" if examples else "spelling and wording"
