"""Checks: votes on questions with an expected answer, by which a voter on a public site qualifies.

A right answer to a check earns 1 point and a wrong one costs 2. A voter's other votes count from 3 points.

A record is counted in two ways here. `CheckRecord.add` is the plain version. `count_records` is the same rule
on arrays, for `recompute`. A property test checks that they agree.
"""

import random
from typing import Any, NamedTuple

import numpy as np
from django.utils.crypto import salted_hmac
from numpy.typing import NDArray

from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.models import Voter
from mindpixel.people.models import Person

POINTS_TO_QUALIFY = 3
COST_OF_WRONG_ANSWER = 2
# The share of a qualified voter's votes that are checks.
CHECK_SHARE = 0.1


class CheckRecord(NamedTuple):
    """How a voter has answered their checks. `Voter` stores it in fields of the same names."""

    right_yes: int = 0
    right_no: int = 0
    wrong: int = 0

    @classmethod
    def of(cls, voter: Voter) -> "CheckRecord":
        return cls(voter.right_yes, voter.right_no, voter.wrong)

    @property
    def points(self) -> int:
        return self.right_yes + self.right_no - COST_OF_WRONG_ANSWER * self.wrong

    @property
    def has_both_answers(self) -> bool:
        return self.right_yes > 0 and self.right_no > 0

    @property
    def qualifies(self) -> bool:
        """Whether the voter's other votes count. Someone who always gives one answer never qualifies."""
        return self.points >= POINTS_TO_QUALIFY and self.has_both_answers

    @property
    def right_answers_needed(self) -> int:
        """The least number of further right answers with which the voter would qualify."""
        return max(POINTS_TO_QUALIFY - self.points, (not self.right_yes) + (not self.right_no))

    def add(self, *, expected: bool | None, answer: int, times: int = 1) -> "CheckRecord":
        """Return the record after a vote. It is unchanged if the vote is unsure, or is not a check."""
        if expected is None or answer == UNSURE:
            return self
        if answer != expected:
            return self._replace(wrong=self.wrong + times)
        if expected:
            return self._replace(right_yes=self.right_yes + times)
        return self._replace(right_no=self.right_no + times)


def count_records(
    *, person: NDArray[Any], expected: NDArray[Any], answer: NDArray[Any], size: int
) -> NDArray[np.intp]:
    """Return a row of `CheckRecord`'s fields for each person id below `size`, given only their checks."""
    right_yes = (expected == YES) & (answer == YES)
    right_no = (expected == NO) & (answer == NO)
    wrong = (answer != UNSURE) & (answer != expected)
    return np.column_stack(
        [np.bincount(person[kind], minlength=size) for kind in (right_yes, right_no, wrong)]
    )


def check_is_due(person: Person, voter: Voter) -> bool:
    """Return whether the person's next vote on a public site is a check, provided that it is on an anchor.

    This is decided before they answer, so how they answer cannot change whether the vote counts.
    """
    if voter.careful:
        return rng_for(person, f"check {voter.votes}").random() < CHECK_SHARE
    # A newcomer has one check in every two votes. The first vote is always one, because a request
    # without a cookie costs nothing and must not be a way to read the queue.
    pair, place = divmod(voter.votes, 2)
    return place == (rng_for(person, f"run {pair}").randrange(2) if pair else 0)


def next_expected_answer(record: CheckRecord, rng: random.Random) -> bool:
    """Choose the next check's answer at random, unless the voter lacks only one answer to qualify."""
    answer = rng.random() < 0.5
    if record.points >= POINTS_TO_QUALIFY - 1 and not record.has_both_answers:
        return not record.right_yes
    return answer


def rng_for(person: Person, occasion: str) -> random.Random:
    """Return a random generator whose results the person can neither predict nor change by reloading."""
    return random.Random(salted_hmac("mindpixel.dice", f"{person.pseudonym}:{occasion}").digest())
