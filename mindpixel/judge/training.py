"""Training the judge on labelled conversations, and cross-validating it."""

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
from mindpixel.judge.conversations import HUMAN, Conversation
from mindpixel.judge.features import FEATURES, LSA, measure
from mindpixel.judge.fitting import Fit, Sample, fit
from mindpixel.judge.folds import FOLDS, fewest_groups, group_codes, held_out
from mindpixel.judge.lsa import Space
from mindpixel.judge.ngrams import count_ngrams
from mindpixel.judge.trained import PLAIN, VERSION, WITH_LSA, Judge
from mindpixel.lexicon.archives import pack

MIN_EACH = 2
# With fewer of a kind, calibration rests on too few held-out scores to be trusted.
FEW = 30


def usable(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Those with a label and a witness who spoke, and each only once."""
    distinct: dict[tuple[bytes, str], Conversation] = {}
    for conversation in conversations:
        if conversation.witness and conversation.replies():
            distinct.setdefault((conversation.fingerprint(), conversation.witness), conversation)
    return list(distinct.values())


def train(
    conversations: Sequence[Conversation], space: Space | None, *, files: Sequence[str], now: datetime
) -> Judge:
    chosen = usable(conversations)
    humans = sum(conversation.witness == HUMAN for conversation in chosen)
    if min(humans, len(chosen) - humans) < MIN_EACH:
        raise Refusal(
            f"Training needs at least {MIN_EACH} human and {MIN_EACH} machine witnesses who spoke, and these "
            f'are {humans} and {len(chosen) - humans}. Label each with "witness": "human" or "machine".',
            code="too_little_data",
        )
    sample, ngrams = _sample(chosen, space)
    without_lsa = np.where([name == LSA for name in FEATURES], np.nan, sample.features)
    fits = {PLAIN: fit(replace(sample, features=without_lsa))} | ({WITH_LSA: fit(sample)} if space else {})
    # The two scalings differ only in LSA, to which the plain weights give nothing.
    scaling = fits[WITH_LSA if space else PLAIN].scaling
    prints = b"".join(sorted({conversation.fingerprint() for conversation in chosen}))
    arrays: dict[str, NDArray[Any]] = {
        "ngrams": pack(ngrams[column] for column in scaling.columns),
        "rarity": scaling.rarity,
        "mean": scaling.mean,
        "spread": scaling.spread,
        "fingerprints": np.frombuffer(prints, np.uint8).reshape(-1, len(chosen[0].fingerprint())),
    }
    for kind, found in fits.items():
        arrays[kind] = found.weights
        arrays[f"{kind}_offsets"] = np.array([found.intercept, _usual_wording(found, sample)])
    about = {
        "version": VERSION,
        "files": list(files),
        "human": humans,
        "machine": len(chosen) - humans,
        "trained_at": now.isoformat(timespec="seconds"),
        "lsa": space.checksum if space else None,
    }
    return Judge(about, arrays)


def cross_validate(
    conversations: Sequence[Conversation], space: Space | None, *, progress: Progress | None = None
) -> list[tuple[Conversation, float]]:
    """Each usable conversation's probability, from a judge fitted and calibrated without its group."""
    chosen = usable(conversations)
    sample = _sample(chosen, space)[0] if chosen else None
    if sample is None or fewest_groups(sample.groups, sample.human) < FOLDS:
        raise Refusal(
            f"Too little data: cross-validation needs humans in {FOLDS} groups and machines in {FOLDS}. "
            "Give more files, or test a model from other conversations with --model.",
            code="too_little_data",
        )
    log_odds = np.empty(len(chosen))
    for done, rows in enumerate(held_out(sample.groups, sample.human), 1):
        log_odds[rows] = fit(sample[~rows]).log_odds(sample[rows])
        if progress:
            progress(done, FOLDS)
    return list(zip(chosen, special.expit(log_odds).tolist(), strict=True))


def _sample(conversations: Sequence[Conversation], space: Space | None) -> tuple[Sample, list[str]]:
    index: dict[str, int] = {}
    columns, counts, starts = array("i"), array("f"), array("i", [0])
    for conversation in conversations:
        tally = count_ngrams(conversation.replies())
        columns.extend(index.setdefault(ngram, len(index)) for ngram in tally)
        counts.extend(tally.values())
        starts.append(len(columns))
    # In the order of first sight, a model's n-grams could be read back as the first conversation.
    ngrams = sorted(index)
    places = np.argsort([index[ngram] for ngram in ngrams]).astype(np.int32)
    sample = Sample(
        features=np.array(
            [measure(each, space.humanness(each) if space else None) for each in conversations]
        ),
        counts=sparse.csr_array((np.asarray(counts), places[np.asarray(columns)], np.asarray(starts))),
        human=np.array([conversation.witness == HUMAN for conversation in conversations]),
        groups=group_codes(conversations),
    )
    return sample, ngrams


def _usual_wording(found: Fit, sample: Sample) -> float:
    """Halfway between the humans' and the machines': the point from which wording leans either way."""
    wording = found.scaling.ngrams(sample) @ found.weights[len(FEATURES) :]
    return float(wording[sample.human].mean() + wording[~sample.human].mean()) / 2
