"""Fitting the consensus model to all counted votes. It gives probabilities, and settles nothing."""

from datetime import timedelta
from typing import Any

import numpy as np
from django.db import models
from numpy.typing import NDArray

from mindpixel.core.settling import UNSURE
from mindpixel.corpus.actions import caching
from mindpixel.corpus.models import Pool, Question, Vote, Voter
from mindpixel.db.arrays import VOTE, to_array
from mindpixel.db.bulk import update_rows

# Finer figures would mean nothing, and would have every row written again at each refit.
DECIMALS = 2


def counted_votes(**filters: Any) -> NDArray[Any]:
    counted = Vote.objects.filter(counted=True, **filters).exclude(answer=UNSURE)
    return to_array(counted.values_list("question_id", "person_id", "answer"), VOTE)


def refit_consensus(votes: NDArray[Any] | None = None) -> dict[str, int]:
    """Store each practice question's probability and each voter's reliability, from the votes alone.

    The model is given no known answers, since it would trust the voters who match them and so confirm them.
    """
    from mindpixel.core.consensus import fit  # SciPy is slow to import, and only this needs it

    votes = counted_votes() if votes is None else votes
    # Through the voters' reliabilities, sealed votes would show in the public probabilities.
    sealed = to_array(Question.objects.filter(pool=Pool.SEALED).values_list("pk"), np.int32)
    votes = votes[~np.isin(votes["question"], sealed)]
    question_ids, items = _codes(votes["question"])
    person_ids, voters = _codes(votes["person"])
    consensus = fit(
        items,
        voters,
        np.ascontiguousarray(votes["answer"]),
        n_items=len(question_ids),
        n_voters=len(person_ids),
    )
    _store(Question, question_ids, probability=consensus.probability)
    _store(Voter, person_ids, sensitivity=consensus.sensitivity, specificity=consensus.specificity)
    return {"votes": len(votes)}


CACHED_CONSENSUS = caching.CachedComputation(
    "consensus", refit_consensus, rest_factor=30, least_rest=timedelta(seconds=10)
)


def rounded(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Never quite certain."""
    return shares.round(DECIMALS).clip(10.0**-DECIMALS, 1 - 10.0**-DECIMALS)


def _codes(ids: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The distinct ids, and each one's place among them."""
    present = np.zeros(ids.max(initial=0) + 1, bool)
    present[ids] = True
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[ids]


def _store(model: type[models.Model], ids: NDArray[np.intp], **columns: NDArray[np.float64]) -> None:
    """Write the values that changed, and clear those of rows that have no counted vote any more."""
    new = rounded(np.column_stack(list(columns.values())))
    filled = model._default_manager.filter(**{f"{name}__isnull": False for name in columns})
    old = to_array(filled.values_list("pk", *columns), ",".join(["i8"] + ["f8"] * len(columns)))
    _, places, found = np.intersect1d(ids, old["f0"], assume_unique=True, return_indices=True)
    changed = np.ones(len(ids), bool)
    changed[places] = np.any([new[places, n] != old[f"f{n + 1}"][found] for n in range(len(columns))], axis=0)
    update_rows(model, list(columns), ((*new[i].tolist(), int(ids[i])) for i in np.flatnonzero(changed)))
    update_rows(
        model, list(columns), ((*[None] * len(columns), int(pk)) for pk in np.delete(old["f0"], found))
    )
