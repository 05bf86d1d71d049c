"""Train a judge on labelled conversations, and cross-validate it."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from mindpixel.core.errors import Refusal
from mindpixel.files.rows import Progress
from mindpixel.judge.conversations import FINGERPRINT_BYTES, HUMAN, Conversation
from mindpixel.judge.features import FEATURES, LSA_FEATURE, measure_features
from mindpixel.judge.fitting import Regression, TrainingData, fit_calibrated_regression
from mindpixel.judge.folds import FOLD_COUNT, count_groups_of_rarer_kind, number_groups, split_into_folds
from mindpixel.judge.lsa import LsaJudge
from mindpixel.judge.ngrams import count_ngrams
from mindpixel.judge.trained import FORMAT_VERSION, WEIGHTS_WITH_LSA, WEIGHTS_WITHOUT_LSA, TrainedJudge
from mindpixel.lexicon.archives import pack_strings

MIN_WITNESSES_PER_KIND = 2
# With fewer witnesses of a kind, calibration rests on too few held-out scores to be trusted.
RECOMMENDED_WITNESSES_PER_KIND = 30


def select_usable(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Return the conversations that have a label and a witness who spoke, without repeats."""
    distinct: dict[tuple[bytes, str], Conversation] = {}
    for conversation in conversations:
        if conversation.witness and conversation.replies():
            distinct.setdefault((conversation.fingerprint(), conversation.witness), conversation)
    return list(distinct.values())


def train_judge(
    conversations: Sequence[Conversation], lsa_judge: LsaJudge | None, *, files: Sequence[str], now: datetime
) -> TrainedJudge:
    """Train a judge on the usable conversations. `files` and `now` only go into its description.

    With an LSA judge, two regressions are fitted, so that the judge can still score if the lexicon is lost.
    """
    usable = select_usable(conversations)
    human_count = sum(conversation.witness == HUMAN for conversation in usable)
    machine_count = len(usable) - human_count
    if min(human_count, machine_count) < MIN_WITNESSES_PER_KIND:
        raise Refusal(
            f"Training needs at least {MIN_WITNESSES_PER_KIND} human and {MIN_WITNESSES_PER_KIND} machine "
            f"witnesses who spoke, and these are {human_count} and {machine_count}. "
            'Label each with "witness": "human" or "machine".',
            code="too_little_data",
        )

    data, ngrams = build_training_data(usable, lsa_judge)
    regressions = {WEIGHTS_WITHOUT_LSA: fit_calibrated_regression(_remove_lsa_feature(data))}
    if lsa_judge:
        regressions[WEIGHTS_WITH_LSA] = fit_calibrated_regression(data)
    # One scaling serves both regressions. Theirs differ only in the LSA feature, which the first ignores.
    scaling = regressions[WEIGHTS_WITH_LSA if lsa_judge else WEIGHTS_WITHOUT_LSA].scaling

    fingerprints = b"".join(sorted({conversation.fingerprint() for conversation in usable}))
    arrays: dict[str, NDArray[Any]] = {
        "ngrams": pack_strings(ngrams[column] for column in scaling.ngram_columns),
        "rarity": scaling.idf,
        "mean": scaling.mean,
        "spread": scaling.spread,
        "fingerprints": np.frombuffer(fingerprints, np.uint8).reshape(-1, FINGERPRINT_BYTES),
    }
    for name, regression in regressions.items():
        arrays[name] = regression.weights
        arrays[f"{name}_offsets"] = np.array([regression.intercept, _score_typical_wording(regression, data)])
    about = {
        "version": FORMAT_VERSION,
        "files": list(files),
        "human": human_count,
        "machine": machine_count,
        "trained_at": now.isoformat(timespec="seconds"),
        "lsa": lsa_judge.space.checksum if lsa_judge else None,
    }
    return TrainedJudge(about, arrays)


def cross_validate(
    conversations: Sequence[Conversation], lsa_judge: LsaJudge | None, *, progress: Progress | None = None
) -> list[tuple[Conversation, float]]:
    """Return each usable conversation with its probability of a human.

    Each probability comes from a judge that was fitted and calibrated without that conversation's group.
    """
    usable = select_usable(conversations)
    data = build_training_data(usable, lsa_judge)[0] if usable else None
    if data is None or count_groups_of_rarer_kind(data.groups, data.is_human) < FOLD_COUNT:
        raise Refusal(
            f"Too little data: cross-validation needs humans in {FOLD_COUNT} groups and machines in "
            f"{FOLD_COUNT}. Give more files, or test a model from other conversations with --model.",
            code="too_little_data",
        )
    log_odds = np.empty(len(usable))
    for folds_done, fold in enumerate(split_into_folds(data.groups, data.is_human), 1):
        regression = fit_calibrated_regression(data.select(~fold))
        log_odds[fold] = regression.predict_log_odds(data.select(fold))
        if progress:
            progress(folds_done, FOLD_COUNT)
    return list(zip(usable, special.expit(log_odds).tolist(), strict=True))


def build_training_data(
    conversations: Sequence[Conversation], lsa_judge: LsaJudge | None
) -> tuple[TrainingData, list[str]]:
    """Measure the conversations. Return the measurements, and the n-gram that each column counts."""
    ngram_counts, ngrams = _build_ngram_matrix(conversations)
    features = [
        measure_features(conversation, lsa_judge.humanness(conversation) if lsa_judge else None)
        for conversation in conversations
    ]
    data = TrainingData(
        features=np.array(features),
        ngram_counts=ngram_counts,
        is_human=np.array([conversation.witness == HUMAN for conversation in conversations]),
        groups=number_groups(conversations),
    )
    return data, ngrams


def _build_ngram_matrix(conversations: Sequence[Conversation]) -> tuple[sparse.csr_array, list[str]]:
    """Return the n-gram counts, with a row for each conversation, and the n-grams in column order."""
    ngram_ids: dict[str, int] = {}
    ids, counts, row_starts = array("i"), array("f"), array("i", [0])
    for conversation in conversations:
        row = count_ngrams(conversation.replies())
        ids.extend(ngram_ids.setdefault(ngram, len(ngram_ids)) for ngram in row)
        counts.extend(row.values())
        row_starts.append(len(ids))
    # The n-grams are sorted for privacy. In the order of first use, they would spell out the first
    # conversation to anyone who has the judge's file.
    ngrams = sorted(ngram_ids)
    column_of_id = np.argsort([ngram_ids[ngram] for ngram in ngrams]).astype(np.int32)
    matrix = sparse.csr_array((np.asarray(counts), column_of_id[np.asarray(ids)], np.asarray(row_starts)))
    return matrix, ngrams


def _remove_lsa_feature(data: TrainingData) -> TrainingData:
    is_lsa = [name == LSA_FEATURE for name in FEATURES]
    return replace(data, features=np.where(is_lsa, np.nan, data.features))


def _score_typical_wording(regression: Regression, data: TrainingData) -> float:
    """Return the n-grams' score that is halfway between the humans' mean and the machines' mean.

    When a judge gives its reasons, wording counts for or against a human by its distance from this score.
    """
    scores = regression.scaling.compute_tf_idf(data) @ regression.weights[len(FEATURES) :]
    return float(scores[data.is_human].mean() + scores[~data.is_human].mean()) / 2
