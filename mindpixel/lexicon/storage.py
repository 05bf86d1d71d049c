"""The lexicon, and its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindpixel.lexicon.archives import ABOUT, Archive, unpack, verify
from mindpixel.lexicon.words import look_up, split_words

FILE_NAME = "lexicon.npz"
# Raise this when an array changes its meaning or words are split differently, but not for a new array.
VERSION = 1
ADVICE = (
    "Build one with `mindpixel lexicon build CORPUS`, from any large plain text. A good corpus is "
    "Simple English Wikipedia: download pages-articles from https://dumps.wikimedia.org/simplewiki/ "
    "and run WikiExtractor on it."
)
ARCHIVE = Archive("lexicon", VERSION, ADVICE)

# LSA has a checksum of its own, so that PMI-IR neither loads it nor changes version with its last digits.
LSA_ARRAY = "lsa"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`about` and `arrays` are as stored: docs/lexicon.md lists them."""

    about: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    @property
    def description(self) -> dict[str, Any]:
        """Small, and safe to publish."""
        return {name: self.about[name] for name in ("corpus", "files", "words", "vocabulary", "checksum")}

    @cached_property
    def index(self) -> dict[str, int]:
        return word_index(self.arrays["vocabulary"])

    def find(self, word: str) -> int | None:
        return look_up(word, self.index)

    def ids(self, text: str) -> list[int]:
        """The text's known words, once each."""
        return [found for found in dict.fromkeys(map(self.find, split_words(text))) if found is not None]

    def observed(self, first: int, second: int) -> int:
        low, high = sorted((first, second))
        start, end = self.arrays["starts"][low : low + 2].tolist()
        partners = self.arrays["partners"]
        place = start + int(np.searchsorted(partners[start:end], high))
        return int(self.arrays["counts"][place]) if place < end and partners[place] == high else 0

    def expected(self, first: Any, second: Any) -> Any:
        """How often chance would put two words together. Takes ids, or arrays of them."""
        totals = self.arrays["totals"]
        # A pair of different words can come in either order, and a word with itself in only one.
        return totals[first] / (2 * self.about["pairs"]) * totals[second] / (1 + (first == second))


def exists(home: Path) -> bool:
    return (home / FILE_NAME).is_file()


def save(lexicon: Lexicon, home: Path) -> Path:
    ARCHIVE.save(home / FILE_NAME, lexicon.about, lexicon.arrays)
    return home / FILE_NAME


def load(home: Path) -> Lexicon:
    with ARCHIVE.open(home / FILE_NAME) as (about, stored):
        lexicon = Lexicon(about, {name: stored[name] for name in stored if name not in (ABOUT, LSA_ARRAY)})
        verify(lexicon.arrays, lexicon.description["checksum"])
        return lexicon


def word_index(vocabulary: NDArray[np.uint8]) -> dict[str, int]:
    return {word: number for number, word in enumerate(unpack(vocabulary))}
