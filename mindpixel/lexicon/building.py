"""Build a lexicon from a corpus.

The corpus is read twice. The first pass chooses the vocabulary. The second counts the pairs of words for
PMI-IR, and the words of each passage for LSA.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.errors import BadFile
from mindpixel.core.text import clean_line
from mindpixel.files.rows import Progress
from mindpixel.lexicon.archives import compute_checksum, pack_strings
from mindpixel.lexicon.corpus_files import find_corpus_files
from mindpixel.lexicon.lsa_building import LSA_DIMENSIONS, PassageCounter, compute_word_vectors
from mindpixel.lexicon.pairs import count_word_pairs
from mindpixel.lexicon.passages import read_word_runs
from mindpixel.lexicon.pmi import compute_pmi
from mindpixel.lexicon.storage import FORMAT_VERSION, LSA_ARRAY, Lexicon
from mindpixel.lexicon.vocabulary import choose_vocabulary

# Words are near each other if they are at most this far apart, as with the NEAR operator in Turney's queries.
WINDOW = 10
MAX_VOCABULARY = 50_000
MAX_PAIRS = 400 * MAX_VOCABULARY

_PASSES = 2
_PMI_SAMPLE_SIZE = 1_000_000
# The corpus's names are limited because the lexicon's description goes into a result's record of 4 KB.
_MAX_CORPUS_NAMES = 3
_MAX_CORPUS_NAME_LENGTH = 40


def build_lexicon(paths: Sequence[Path], *, progress: Progress | None = None) -> Lexicon:
    """Build a lexicon from the text in these files and folders, without saving it."""
    files = find_corpus_files(paths)

    first_pass = read_word_runs(files, _progress_of_pass(progress, finished_passes=0))
    vocabulary, corpus_length = choose_vocabulary(first_pass, MAX_VOCABULARY)

    passages = PassageCounter(vocabulary)
    second_pass = read_word_runs(files, _progress_of_pass(progress, finished_passes=1))
    pairs = count_word_pairs(
        passages.count_and_yield(second_pass), vocabulary, window=WINDOW, limit=MAX_PAIRS
    )
    if len(vocabulary) < 2 or not pairs.table.nnz:
        raise BadFile("The corpus has too few words to count: give running text, ideally millions of words.")

    arrays: dict[str, NDArray[Any]] = {
        "vocabulary": pack_strings(vocabulary),
        "totals": pairs.totals,
        "starts": pairs.table.indptr.astype(np.int64),
        "partners": pairs.table.indices.astype(np.min_scalar_type(len(vocabulary))),
        "counts": pairs.table.data,
    }
    about = {
        "version": FORMAT_VERSION,
        "corpus": [_get_corpus_name(path) for path in paths[:_MAX_CORPUS_NAMES]],
        "files": len(files),
        "words": corpus_length,
        "vocabulary": len(vocabulary),
        "window": WINDOW,
        "pairs": int(pairs.totals.sum()) // 2,
        "pruned": pairs.pruned,
    }
    arrays |= _compute_pmi_cutoffs(Lexicon(about, arrays))
    about["checksum"] = compute_checksum(arrays)

    vectors = compute_word_vectors(passages.to_matrix(), LSA_DIMENSIONS)
    about["lsa"] = {
        "dimensions": vectors.shape[1],
        "passages": len(passages.sampled),
        "of_passages": passages.total,
        "checksum": compute_checksum({"vocabulary": arrays["vocabulary"], LSA_ARRAY: vectors}),
    }
    return Lexicon(about, arrays | {LSA_ARRAY: vectors})


def _progress_of_pass(progress: Progress | None, *, finished_passes: int) -> Progress | None:
    """Return a callback that reports one pass over the corpus as a part of the whole build."""
    if progress is None:
        return None
    return lambda done, total: progress(finished_passes * total + done, _PASSES * total)


def _get_corpus_name(path: Path) -> str:
    # abspath() gives "." a name. resolve() would also follow links, to a name that the user never gave.
    name = Path(os.path.abspath(path)).name  # noqa: PTH100
    return clean_line(name)[:_MAX_CORPUS_NAME_LENGTH]


def _compute_pmi_cutoffs(lexicon: Lexicon) -> dict[str, NDArray[Any]]:
    """Return the deciles that ratings use, and the threshold between a yes and a no.

    Both describe the PMI of real text. They come from evenly spaced occurrences of the corpus's own pairs.
    """
    arrays = lexicon.arrays
    running_totals = np.cumsum(arrays["counts"], dtype=np.int64)
    total = running_totals[-1]
    occurrences = np.linspace(0, total - 1, min(_PMI_SAMPLE_SIZE, total), dtype=np.int64)
    pair_positions = np.searchsorted(running_totals, occurrences, side="right")
    first_ids = np.searchsorted(arrays["starts"], pair_positions, side="right") - 1
    second_ids = arrays["partners"][pair_positions]
    # A new sentence is not in the corpus, so an occurrence must not count itself.
    observed = arrays["counts"][pair_positions] - 1.0
    bits = compute_pmi(observed, lexicon.expected_count(first_ids, second_ids))
    # Processors differ in the last digit of a logarithm. Rounding keeps that out of the checksum.
    return {
        "deciles": np.quantile(bits, np.arange(1, 10) / 10).round(6),
        "threshold": np.array([max(bits.mean(), 0) / 2]).round(6),
    }
