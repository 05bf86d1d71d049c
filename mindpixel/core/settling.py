"""The arithmetic that turns votes into an answer. The order of the votes does not matter here."""

from collections.abc import Iterable
from typing import NamedTuple

NO, YES, UNSURE = 0, 1, 2

# The leading answer's least share of the yes and no votes.
SETTLING_SHARE = 0.8
# The largest share of all votes that may be unsure.
MAX_UNSURE_SHARE = 0.25
CONTESTED_AFTER = 20


class Tally(NamedTuple):
    """How many votes each answer has."""

    yes: int = 0
    no: int = 0
    unsure: int = 0

    @classmethod
    def of(cls, answers: Iterable[int]) -> "Tally":
        """Count a series of answers."""
        answers = list(answers)
        return cls(answers.count(YES), answers.count(NO), answers.count(UNSURE))

    @property
    def total(self) -> int:
        return self.yes + self.no + self.unsure

    @property
    def lead(self) -> int:
        return abs(self.yes - self.no)

    def answer(self, quorum: int) -> bool | None:
        """Return the settled answer, or None if there is none yet.

        An answer settles when it leads by the quorum, holds `SETTLING_SHARE` of the yes and no votes, and
        no more than `MAX_UNSURE_SHARE` of all votes are unsure.
        """
        if self.lead < quorum or self.unsure > MAX_UNSURE_SHARE * self.total:
            return None
        leading_share = max(self.yes, self.no) / (self.yes + self.no)
        return self.yes > self.no if leading_share >= SETTLING_SHARE else None

    def contested(self, quorum: int) -> bool:
        """Return whether it has reached the vote limit without settling."""
        return self.answer(quorum) is None and self.total >= vote_limit(quorum)

    def could_still_settle(self, quorum: int) -> bool:
        """Return whether it would settle within twice the vote limit if every further vote agreed."""
        further_votes = max(0, 2 * vote_limit(quorum) - self.total)
        best_case = Tally(max(self.yes, self.no) + further_votes, min(self.yes, self.no), self.unsure)
        return best_case.answer(quorum) is not None

    def needed(self, quorum: int) -> int:
        """Return the least number of further votes that could settle it, or 0 if it is decided."""
        if self.answer(quorum) is not None or self.contested(quorum):
            return 0
        return max(1, quorum - self.lead)


def vote_limit(quorum: int) -> int:
    """Return the number of votes after which a question that has not settled is contested."""
    # A quorum above ten needs more than twenty votes to have a fair chance.
    return max(CONTESTED_AFTER, 2 * quorum)
