"""The rules that turn votes into answers. Every function here ignores the order of the votes."""

from collections.abc import Iterable
from typing import NamedTuple

NO, YES, UNSURE = 0, 1, 2

CONTESTED_AFTER = 20
ANCHOR_POINTS_NEEDED = 3


class Tally(NamedTuple):
    yes: int = 0
    no: int = 0
    unsure: int = 0

    @classmethod
    def of(cls, answers: Iterable[int]) -> "Tally":
        given = list(answers)
        return cls(given.count(YES), given.count(NO), given.count(UNSURE))

    @property
    def total(self) -> int:
        return self.yes + self.no + self.unsure

    @property
    def lead(self) -> int:
        return abs(self.yes - self.no)

    def answer(self, quorum: int) -> bool | None:
        """The settled answer: it leads by the quorum, holds 80%, and at most a quarter are unsure."""
        clear = 5 * max(self.yes, self.no) >= 4 * (self.yes + self.no)
        if self.lead >= quorum and clear and 4 * self.unsure <= self.total:
            return self.yes > self.no
        return None

    def contested(self, quorum: int) -> bool:
        return self.answer(quorum) is None and self.total >= vote_limit(quorum)

    def could_still_settle(self, quorum: int) -> bool:
        """Return whether it would settle within twice the vote limit if every further vote agreed."""
        further = max(0, 2 * vote_limit(quorum) - self.total)
        best = Tally(max(self.yes, self.no) + further, min(self.yes, self.no), self.unsure)
        return best.answer(quorum) is not None

    def needed(self, quorum: int) -> int:
        """A lower bound on the votes still wanted."""
        if self.answer(quorum) is not None or self.contested(quorum):
            return 0
        return max(1, quorum - self.lead)


def vote_limit(quorum: int) -> int:
    """Return the number of votes after which a question that has not settled is contested."""
    # A quorum above ten needs more than twenty votes to have a fair chance.
    return max(CONTESTED_AFTER, 2 * quorum)


def anchor_points(*, right_yes: int, right_no: int, wrong: int) -> int:
    return right_yes + right_no - 2 * wrong


def shows_care(*, right_yes: int, right_no: int, wrong: int) -> bool:
    """Whether a record on anchors lets a voter's votes count. Always giving one answer never does."""
    points = anchor_points(right_yes=right_yes, right_no=right_no, wrong=wrong)
    return points >= ANCHOR_POINTS_NEEDED and right_yes > 0 and right_no > 0
