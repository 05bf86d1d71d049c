"""Latent semantic analysis as a judge (MacInnes et al.): a human answer is about what was asked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.errors import Refusal
from mindpixel.judge.conversations import Conversation, clean
from mindpixel.lexicon.archives import until_changed, verify
from mindpixel.lexicon.storage import ADVICE, ARCHIVE, FILE_NAME, LSA_ARRAY, word_index
from mindpixel.lexicon.words import look_up, split_words


@dataclass(frozen=True, eq=False)
class Space:
    index: Mapping[str, int]
    vectors: NDArray[np.float16]
    checksum: str

    def cosine(self, question: str, answer: str) -> float | None:
        """From -1 to 1. None if either side has no known word."""
        first, second = self._direction(question), self._direction(answer)
        if first is None or second is None:
            return None
        # Rounded, so that equal texts tie at exactly 1.
        return round(float(first @ second), 9)

    def cosines(self, conversation: Conversation) -> list[float]:
        measured = (self.cosine(*exchange) for exchange in conversation.exchanges())
        return [cosine for cosine in measured if cosine is not None]

    def humanness(self, conversation: Conversation) -> float | None:
        """The mean cosine of the questions and answers that have one."""
        cosines = self.cosines(conversation)
        return fmean(cosines) if cosines else None

    def _direction(self, text: str) -> NDArray[np.float64] | None:
        tally = Counter(look_up(word, self.index) for word in split_words(clean(text)))
        known = {word: count for word, count in tally.items() if word is not None}
        vector = np.array(list(known.values()), np.float64) @ self.vectors[list(known)]
        length = np.linalg.norm(vector)
        return vector / length if length else None


def load(home: Path) -> Space:
    return _read(home / FILE_NAME)


@until_changed
def _read(path: Path) -> Space:
    with ARCHIVE.open(path) as (about, stored):
        if "lsa" not in about:
            raise Refusal(f"The lexicon is from before LSA, and must be replaced. {ADVICE}", code="no_lsa")
        arrays = {name: stored[name] for name in ("vocabulary", LSA_ARRAY)}
        verify(arrays, about["lsa"]["checksum"])
        return Space(word_index(arrays["vocabulary"]), arrays[LSA_ARRAY], about["lsa"]["checksum"])
