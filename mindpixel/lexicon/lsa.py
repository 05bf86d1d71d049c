"""Latent semantic analysis (LSA): compare the meaning of two texts by the angle between their vectors.

`lsa_building` computes the vectors, and they are stored in the lexicon's file.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.errors import Refusal
from mindpixel.lexicon.archives import cache_until_file_changes, unpack_index, verify_checksum
from mindpixel.lexicon.storage import BUILD_ADVICE, FILE_NAME, LEXICON_FORMAT, LSA_ARRAY
from mindpixel.lexicon.words import find_word_id, split_words


@dataclass(frozen=True, eq=False)
class LsaSpace:
    """A vector for each word of the vocabulary. A word's id is its row in `vectors`."""

    word_ids: Mapping[str, int]
    vectors: NDArray[np.float16]
    checksum: str

    def cosine(self, first_text: str, second_text: str) -> float | None:
        """Return how alike two texts are, from -1 to 1, or None if either has no known word."""
        first, second = self._unit_vector(first_text), self._unit_vector(second_text)
        if first is None or second is None:
            return None
        # Rounding makes every text score exactly 1 against itself, so that such scores tie.
        return round(float(first @ second), 9)

    def _unit_vector(self, text: str) -> NDArray[np.float64] | None:
        """Return the sum of the words' vectors, scaled to length 1, or None if the sum is zero."""
        word_ids = (find_word_id(word, self.word_ids) for word in split_words(text))
        counts = Counter(word_id for word_id in word_ids if word_id is not None)
        vector = np.array(list(counts.values()), np.float64) @ self.vectors[list(counts)]
        length = np.linalg.norm(vector)
        return vector / length if length else None


def load_lsa_space(home: Path) -> LsaSpace:
    """Load the LSA space of the lexicon in a data folder, or raise a Refusal that says how to build one.

    The space stays in memory until the file changes.
    """
    return _read_space(home / FILE_NAME)


@cache_until_file_changes
def _read_space(path: Path) -> LsaSpace:
    with LEXICON_FORMAT.open(path) as (about, stored_arrays):
        if "lsa" not in about:
            raise Refusal(
                f"The lexicon is from before LSA, and must be replaced. {BUILD_ADVICE}", code="no_lsa"
            )
        arrays = {name: stored_arrays[name] for name in ("vocabulary", LSA_ARRAY)}
        checksum = about["lsa"]["checksum"]
        verify_checksum(arrays, checksum)
        return LsaSpace(unpack_index(arrays["vocabulary"]), arrays[LSA_ARRAY], checksum)
