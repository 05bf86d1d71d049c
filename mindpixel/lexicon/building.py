"""Building a lexicon: one pass over the corpus for its words, and one for their pairs and passages."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.errors import BadFile
from mindpixel.core.text import clean_line
from mindpixel.files.rows import Progress
from mindpixel.lexicon import lsa_building
from mindpixel.lexicon.archives import checksum, pack
from mindpixel.lexicon.corpus_files import find_files
from mindpixel.lexicon.lsa_building import Passages, word_vectors
from mindpixel.lexicon.pairs import count_pairs
from mindpixel.lexicon.passages import read_words
from mindpixel.lexicon.pmi import information
from mindpixel.lexicon.storage import LSA_ARRAY, VERSION, Lexicon
from mindpixel.lexicon.vocabulary import choose_vocabulary

# The reach of the NEAR operator in Turney's queries.
WINDOW = 10
VOCABULARY = 50_000
MAX_PAIRS = 400 * VOCABULARY

_SAMPLE = 1_000_000
# A description goes into a result's record, which holds 4 KB.
_NAMES, _NAME_LENGTH = 3, 40


def build(paths: Sequence[Path], *, progress: Progress | None = None) -> Lexicon:
    files = find_files(paths)

    def reporter(finished_passes: int) -> Progress | None:
        return progress and (lambda done, total: progress(finished_passes * total + done, 2 * total))

    words, length = choose_vocabulary(read_words(files, reporter(0)), VOCABULARY)
    passages = Passages(words)
    pairs = count_pairs(passages.watch(read_words(files, reporter(1))), words, window=WINDOW, limit=MAX_PAIRS)
    if len(words) < 2 or not pairs.table.nnz:
        raise BadFile("The corpus has too few words to count: give running text, ideally millions of words.")
    arrays: dict[str, NDArray[Any]] = {
        "vocabulary": pack(words),
        "totals": pairs.totals,
        "starts": pairs.table.indptr.astype(np.int64),
        "partners": pairs.table.indices.astype(np.min_scalar_type(len(words))),
        "counts": pairs.table.data,
    }
    about = {
        "version": VERSION,
        "corpus": [_name(path) for path in paths[:_NAMES]],
        "files": len(files),
        "words": length,
        "vocabulary": len(words),
        "window": WINDOW,
        "pairs": int(pairs.totals.sum()) // 2,
        "pruned": pairs.pruned,
    }
    arrays |= _calibrate(Lexicon(about, arrays))
    vectors = word_vectors(passages.counts(), lsa_building.DIMENSIONS)
    about["checksum"] = checksum(arrays)
    about["lsa"] = {
        "dimensions": vectors.shape[1],
        "passages": len(passages.kept),
        "of_passages": passages.seen,
        "checksum": checksum({"vocabulary": arrays["vocabulary"], LSA_ARRAY: vectors}),
    }
    return Lexicon(about, arrays | {LSA_ARRAY: vectors})


def _name(path: Path) -> str:
    # Unlike resolve(), this names "." without following a link to a name that the user never gave.
    return clean_line(Path(os.path.abspath(path)).name)[:_NAME_LENGTH]  # noqa: PTH100


def _calibrate(lexicon: Lexicon) -> dict[str, NDArray[Any]]:
    """What PMI real text has, from evenly spaced occurrences of the corpus's own pairs."""
    arrays = lexicon.arrays
    ends = np.cumsum(arrays["counts"], dtype=np.int64)
    occurrences = np.linspace(0, ends[-1] - 1, min(_SAMPLE, ends[-1]), dtype=np.int64)
    places = np.searchsorted(ends, occurrences, side="right")
    rows = np.searchsorted(arrays["starts"], places, side="right") - 1
    # A new sentence is not in the corpus, so an occurrence must not count itself.
    bits = information(arrays["counts"][places] - 1.0, lexicon.expected(rows, arrays["partners"][places]))
    # Rounded, so that the checksum does not depend on a processor's last digit of a logarithm.
    return {
        "deciles": np.quantile(bits, np.arange(1, 10) / 10).round(6),
        "threshold": np.array([max(bits.mean(), 0) / 2]).round(6),
    }
