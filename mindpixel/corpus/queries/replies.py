"""What a voter is told after a vote."""

from enum import StrEnum
from typing import NamedTuple

from django.conf import settings

from mindpixel.core.settling import Tally
from mindpixel.corpus.models import Pool, Vote
from mindpixel.corpus.queries.ballots import ballots_by_question
from mindpixel.corpus.queries.dealing import has_anchors_left
from mindpixel.corpus.rules.counting import Ballot, counted_ballots


class NotCounted(StrEnum):
    """Why a vote does not count."""

    CHECK = "check"
    ADDRESS_LIMIT = "address_limit"
    NO_CHECKS_LEFT = "no_checks_left"
    NOT_QUALIFIED = "not_qualified"


class VoteReply(NamedTuple):
    """A vote and what it did. For a sealed question the tally is None."""

    vote: Vote
    tally: Tally | None
    counted: bool
    settled_it: bool = False
    began_counting: bool = False

    @property
    def first(self) -> bool:
        """Whether no earlier vote counts on this question."""
        return self.tally is not None and self.tally.total == int(self.counted)

    def why_not_counted(self) -> NotCounted | None:
        """Return why the vote does not count, or None if it does."""
        if self.counted:
            return None
        if self.vote.is_check:
            return NotCounted.CHECK
        if self.vote.person.voter.careful:
            return NotCounted.ADDRESS_LIMIT
        if not has_anchors_left(self.vote.person, self.vote.question.language):
            return NotCounted.NO_CHECKS_LEFT
        return NotCounted.NOT_QUALIFIED


def get_vote_reply(vote: Vote) -> VoteReply:
    """Return the reply to a vote that was cast earlier."""
    return build_vote_reply(vote, ballots_by_question([vote.question_id])[vote.question_id])


def build_vote_reply(vote: Vote, ballots: list[Ballot]) -> VoteReply:
    """Return the reply to a vote, given its question's ballots.

    Later votes are left out of the tally, so that asking again shows nothing new.
    """
    counted = counted_ballots(ballot for ballot in ballots if ballot.id <= vote.pk)
    is_counted = any(ballot.id == vote.pk for ballot in counted)
    if vote.question.pool == Pool.SEALED:
        return VoteReply(vote, None, is_counted)
    tally = Tally.of(ballot.answer for ballot in counted)
    tally_before = Tally.of(ballot.answer for ballot in counted if ballot.id != vote.pk)
    settled_it = tally_before.answer(settings.QUORUM) is None and tally.answer(settings.QUORUM) is not None
    return VoteReply(vote, tally, is_counted, settled_it)
