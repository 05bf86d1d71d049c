"""The `Lexicon` class, and saving and loading its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mindpixel.lexicon.archives import HEADER_ARRAY, ArchiveFormat, Arrays, unpack_index, verify_checksum
from mindpixel.lexicon.words import find_word_id, split_words

FILE_NAME = "lexicon.npz"
# Raise this when an array changes its meaning or words are split differently, but not for a new array.
FORMAT_VERSION = 1
BUILD_ADVICE = (
    "Build one with `mindpixel lexicon build CORPUS`, from any large plain text. A good corpus is "
    "Simple English Wikipedia: download pages-articles from https://dumps.wikimedia.org/simplewiki/ "
    "and run WikiExtractor on it."
)
LEXICON_FORMAT = ArchiveFormat("lexicon", FORMAT_VERSION, BUILD_ADVICE)

# The array of LSA vectors has a checksum of its own. PMI-IR therefore does not have to load it, and the
# version of the PMI-IR baseline does not depend on its last digits, which differ between processors.
LSA_ARRAY = "lsa"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A vocabulary, and how often each pair of its words is near each other in a corpus.

    `about` is the file's header and `arrays` are its arrays. The manual's page on the lexicon lists both.
    """

    about: Mapping[str, Any]
    arrays: Arrays

    @property
    def description(self) -> dict[str, Any]:
        """Return a small summary that is safe to publish."""
        return {name: self.about[name] for name in ("corpus", "files", "words", "vocabulary", "checksum")}

    def find_word_id(self, word: str) -> int | None:
        """Return the id of the word or of its singular, or None if neither is in the vocabulary."""
        return find_word_id(word, self._word_ids)

    def find_word_ids(self, text: str) -> list[int]:
        """Return the ids of the text's known words, in order and without repeats."""
        distinct_ids = dict.fromkeys(self.find_word_id(word) for word in split_words(text))
        return [word_id for word_id in distinct_ids if word_id is not None]

    def observed_count(self, first_id: int, second_id: int) -> int:
        """Return how often two words are near each other in the corpus."""
        # The arrays are a table in compressed sparse rows, and a pair is in the row of its lower id.
        low_id, high_id = sorted((first_id, second_id))
        row_start, row_end = self.arrays["starts"][low_id : low_id + 2].tolist()
        partners = self.arrays["partners"]
        position = row_start + int(np.searchsorted(partners[row_start:row_end], high_id))
        if position < row_end and partners[position] == high_id:
            return int(self.arrays["counts"][position])
        return 0

    def expected_count(self, first_id: Any, second_id: Any) -> Any:
        """Return how often chance would put two words near each other. It also accepts arrays of ids."""
        totals = self.arrays["totals"]
        count_in_either_order = totals[first_id] / (2 * self.about["pairs"]) * totals[second_id]
        # Two different words can come in either order. A word and itself have only one, so that is halved.
        return count_in_either_order / (1 + (first_id == second_id))

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return unpack_index(self.arrays["vocabulary"])


def save_lexicon(lexicon: Lexicon, home: Path) -> Path:
    """Save the lexicon in a data folder, in place of any earlier one, and return the file's path."""
    path = home / FILE_NAME
    LEXICON_FORMAT.save(path, lexicon.about, lexicon.arrays)
    return path


def load_lexicon(home: Path) -> Lexicon:
    """Load the lexicon in a data folder, or raise a Refusal that says how to build one.

    This leaves out the LSA vectors, which `mindpixel.lexicon.lsa` loads.
    """
    with LEXICON_FORMAT.open(home / FILE_NAME) as (about, stored_arrays):
        names = [name for name in stored_arrays if name not in (HEADER_ARRAY, LSA_ARRAY)]
        lexicon = Lexicon(about, {name: stored_arrays[name] for name in names})
        verify_checksum(lexicon.arrays, lexicon.description["checksum"])
        return lexicon
