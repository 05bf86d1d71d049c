"""Score conversations with a trained judge, and save and load its file.

`training` makes the judge. This module needs only NumPy, so scoring does not wait for scikit-learn to load.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from mindpixel.judge.conversations import Conversation
from mindpixel.judge.features import FEATURES, measure_features
from mindpixel.judge.lsa import LsaJudge
from mindpixel.judge.ngrams import attribute_score_to_words, count_ngrams
from mindpixel.lexicon.archives import (
    HEADER_ARRAY,
    ArchiveFormat,
    Arrays,
    cache_until_file_changes,
    compute_checksum,
    pack_strings,
    unpack_index,
    verify_checksum,
)

DEFAULT_FILE = "judge.npz"
FORMAT_VERSION = 1
JUDGE_FORMAT = ArchiveFormat(
    "judge",
    FORMAT_VERSION,
    advice="Train one with `mindpixel judge train FILE`, on labelled conversations such as a room's export.",
)

# The names of the arrays of weights. Every judge has the first, which needs no lexicon. A judge that was
# trained with a lexicon also has the second.
WEIGHTS_WITHOUT_LSA = "plain"
WEIGHTS_WITH_LSA = "with_lsa"

MAX_REASONS = 5

# No feature counts for more than this many standard deviations, however unlike the training data it is.
_MAX_DEVIATIONS = 3
_MAX_EXAMPLE_WORDS = 3
_MAX_EXAMPLE_WORD_LENGTH = 20


@dataclass(frozen=True)
class Score:
    """A trained judge's opinion of one conversation."""

    # The probability that the witness is a human, or None if the witness said nothing.
    human: float | None
    # The strongest reasons, each with what it added to the log-odds of a human.
    reasons: list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class TrainedJudge:
    """A logistic regression that was trained on labelled conversations.

    `about` is the file's header and `arrays` are its arrays. The manual's page on the judge lists both.
    """

    about: Mapping[str, Any]
    arrays: Arrays

    @property
    def description(self) -> dict[str, Any]:
        """Return when the judge was trained, on which files, and on how many witnesses of each kind."""
        return {name: self.about[name] for name in ("files", "human", "machine", "trained_at")}

    @property
    def base_rate(self) -> float:
        """Return the share of humans in the training data: the chance of a human before anything is said."""
        return self.about["human"] / (self.about["human"] + self.about["machine"])

    def trained_on(self, conversation: Conversation) -> bool:
        """Return whether the training data had this conversation, under any id."""
        return conversation.fingerprint() in self._fingerprints

    def notice(self, lsa_judge: LsaJudge | None) -> str:
        """Return a warning if the judge must score without the LSA that it was trained with, or else ""."""
        if self.about["lsa"] is None or self._was_trained_with(lsa_judge):
            return ""
        problem = "that is not here" if lsa_judge is None else "that has since been replaced"
        return f"The judge was trained with a lexicon {problem}, so it scores without LSA."

    def score(self, conversation: Conversation, lsa_judge: LsaJudge | None) -> Score:
        """Score a conversation. The LSA judge is used only if it has the lexicon that training used."""
        replies = conversation.replies()
        if not replies:
            return Score(None, [])
        if self._was_trained_with(lsa_judge):
            weights_name, lsa_score = WEIGHTS_WITH_LSA, lsa_judge.humanness(conversation)
        else:
            weights_name, lsa_score = WEIGHTS_WITHOUT_LSA, None
        feature_weights, ngram_weights = np.split(self.arrays[weights_name], [len(FEATURES)])
        intercept, typical_wording_score = self.arrays[f"{weights_name}_offsets"]

        raw_features = np.array(measure_features(conversation, lsa_score))
        features = standardise_features(raw_features, self.arrays["mean"], self.arrays["spread"])
        feature_scores = features * feature_weights
        wording_score, ngram_scores = self._score_wording(replies, ngram_weights)
        log_odds = intercept + feature_scores.sum() + wording_score
        # This is the logistic function, in a form that cannot overflow.
        probability = (1 + math.tanh(log_odds / 2)) / 2

        reasons = _explain_features(features, feature_scores)
        reasons.append(_explain_wording(replies, ngram_scores, float(wording_score - typical_wording_score)))
        return Score(probability, _choose_strongest(reasons))

    def _was_trained_with(self, lsa_judge: LsaJudge | None) -> TypeGuard[LsaJudge]:
        return lsa_judge is not None and lsa_judge.space.checksum == self.about["lsa"]

    def _score_wording(self, replies: list[str], weights: NDArray[Any]) -> tuple[float, dict[str, float]]:
        """Return what all the n-grams add to the log-odds, and what one occurrence of each adds.

        This must compute the same TF-IDF as `fitting.Scaling`.
        """
        known_ngrams = {
            ngram: count for ngram, count in count_ngrams(replies).items() if ngram in self._ngram_columns
        }
        columns = [self._ngram_columns[ngram] for ngram in known_ngrams]
        counts = np.array(list(known_ngrams.values()))
        tf_idf = (1 + np.log(counts)) * self.arrays["rarity"][columns]
        scores = tf_idf / (np.linalg.norm(tf_idf) or 1) * weights[columns]
        return float(scores.sum()), dict(zip(known_ngrams, (scores / counts).tolist(), strict=True))

    @cached_property
    def _ngram_columns(self) -> dict[str, int]:
        return unpack_index(self.arrays["ngrams"])

    @cached_property
    def _fingerprints(self) -> frozenset[bytes]:
        return frozenset(row.tobytes() for row in self.arrays["fingerprints"])


def standardise_features(
    values: NDArray[Any], mean: NDArray[Any], spread: NDArray[Any]
) -> NDArray[np.float64]:
    """Return the values in standard deviations from the mean. One that was not measured counts as average."""
    return np.nan_to_num((values - mean) / spread).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)


def save_trained_judge(judge: TrainedJudge, path: Path) -> None:
    """Save the judge with a checksum, in place of any earlier file."""
    checksum = compute_checksum(_get_checksummed_arrays(judge))
    JUDGE_FORMAT.save(path, {**judge.about, "checksum": checksum}, judge.arrays)


@cache_until_file_changes
def load_trained_judge(path: Path) -> TrainedJudge:
    """Load a judge, or raise a Refusal that says how to train one."""
    with JUDGE_FORMAT.open(path) as (about, stored_arrays):
        checksum = about.pop("checksum")
        arrays = {name: stored_arrays[name] for name in stored_arrays if name != HEADER_ARRAY}
        judge = TrainedJudge(about, arrays)
        verify_checksum(_get_checksummed_arrays(judge), checksum)
        return judge


def _get_checksummed_arrays(judge: TrainedJudge) -> Arrays:
    """Return the judge's arrays together with its header, because the checksum covers both."""
    return {**judge.arrays, HEADER_ARRAY: pack_strings([json.dumps(dict(judge.about), sort_keys=True)])}


def _explain_features(features: NDArray[np.float64], scores: NDArray[np.float64]) -> list[tuple[str, float]]:
    return [
        (high_text if value > 0 else low_text, float(score))
        for (low_text, high_text), value, score in zip(FEATURES.values(), features, scores, strict=True)
    ]


def _explain_wording(
    replies: list[str], ngram_scores: Mapping[str, float], score: float
) -> tuple[str, float]:
    """Return one reason for all the n-grams, which quotes the words that pushed hardest in its direction."""
    word_scores = attribute_score_to_words(replies, ngram_scores)
    words = [
        word
        for word, word_score in word_scores.items()
        if word_score * score > 0 and len(word) <= _MAX_EXAMPLE_WORD_LENGTH
    ]
    words.sort(key=lambda word: -abs(word_scores[word]))
    examples = ", ".join(f"“{word}”" for word in words[:_MAX_EXAMPLE_WORDS])
    text = f"spelling and wording, such as {examples}" if examples else "spelling and wording"
    return text, score


def _choose_strongest(reasons: list[tuple[str, float]]) -> list[tuple[str, float]]:
    strongest = sorted(reasons, key=lambda reason: -abs(reason[1]))[:MAX_REASONS]
    return [(text, score) for text, score in strongest if score]
