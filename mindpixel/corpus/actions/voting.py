"""Casting and withdrawing votes."""

from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from mindpixel.core import settling
from mindpixel.core.errors import Conflict, NotFound
from mindpixel.core.settling import Tally
from mindpixel.corpus.actions import dealing
from mindpixel.corpus.models import PendingRecount, Pool, Vote, Voter
from mindpixel.corpus.rules import status
from mindpixel.db import sql
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import hash_address
from mindpixel.people.rules.permissions import require_not_banned


class VoteReply(NamedTuple):
    """What a voter is told. For a sealed question it holds nothing about the other votes."""

    vote: Vote
    tally: Tally | None
    counted: bool
    settled_it: bool = False
    began_counting: bool = False

    @property
    def first(self) -> bool:
        return self.tally is not None and self.tally.total == int(self.counted)


def cast_vote(*, person: Person, ticket: str, answer: int, address: str = "") -> VoteReply:
    """Record a vote on a dealt question. Sent again, it changes nothing and gets the same reply."""
    question_id = dealing.redeem_ticket(person=person, ticket=ticket)
    require_not_banned(person)
    person = get_or_create_guest(person)
    if reply := _cast(person, question_id, answer, address):
        return reply
    if earlier := Vote.objects.filter(person=person, question_id=question_id).first():
        return get_vote_reply(earlier)
    raise Conflict(
        "That question was taken down, or you have met it elsewhere, so the vote was not recorded."
    )


@transaction.atomic
def _cast(person: Person, question_id: int, answer: int, address: str) -> VoteReply | None:
    # The lock makes one person's votes take turns.
    voter = sql.first(
        Voter, f"SELECT * FROM corpus_voter WHERE person_id = %s{sql.for_update()}", [person.pk]
    )
    voter = voter or Voter.objects.select_for_update(no_key=True).get_or_create(person=person)[0]
    question = dealing.votable(person, question_id)
    if question is None:
        return None
    vote = Vote(question=question, person=person, answer=answer)
    if settings.SITE_URL:
        vote.trust, vote.address = Vote.Trust.GATED, hash_address(address)
        if dealing.check_is_due(person, voter):
            vote.expected = question.anchor_answer
    vote.save()
    was_careful = voter.careful
    _add_to_record(voter, vote)
    sql.execute(
        "INSERT INTO corpus_owed (question_id, person_id, created_at) VALUES (%s, %s, %s)",
        [question_id, person.pk if voter.careful != was_careful else None, sql.moment(vote.created_at)],
    )
    votes = status.ballots([question_id])[question_id]
    needed = status.votes_needed(question, _tally(status.counted(votes)))
    if question.queue and needed != question.needed:
        # Dealing must know at once, however far behind the worker is.
        sql.execute("UPDATE corpus_question SET needed = %s WHERE id = %s", [needed, question_id])
    person.voter = voter
    return _reply(vote, votes)._replace(began_counting=voter.careful and not was_careful)


@transaction.atomic
def undo_vote(*, person: Person, vote_id: int) -> None:
    """Withdraw the person's latest vote. Its row stays, so they cannot vote again on what they now know.

    It stays on their anchor record too, or undoing would erase every wrong answer.
    """
    latest = Vote.objects.filter(person_id=person.pk).order_by("id").last()
    if latest is None or latest.pk != vote_id:
        raise NotFound("Only your latest vote can be undone.")
    Vote.objects.filter(pk=vote_id).update(withdrawn=True)
    PendingRecount.objects.create(question_id=latest.question_id)


def get_vote_reply(vote: Vote) -> VoteReply:
    return _reply(vote, status.ballots([vote.question_id])[vote.question_id])


def _add_to_record(voter: Voter, vote: Vote) -> None:
    voter.votes += 1
    if voter.dealt_id == vote.question_id:
        voter.dealt = None
    if vote.expected is not None and vote.answer != settling.UNSURE:
        if vote.answer != vote.expected:
            voter.wrong += 1
        elif vote.expected:
            voter.right_yes += 1
        else:
            voter.right_no += 1
    voter.careful = settling.shows_care(**voter.record)
    sql.execute(
        """UPDATE corpus_voter SET votes = %(votes)s, dealt_id = %(dealt_id)s, careful = %(careful)s,
        right_yes = %(right_yes)s, right_no = %(right_no)s, wrong = %(wrong)s
        WHERE person_id = %(person_id)s""",
        {name: getattr(voter, name) for name in ("votes", "dealt_id", "careful", "person_id", *voter.record)},
    )


def _tally(votes: list[status.Ballot]) -> Tally:
    return Tally.of(vote.answer for vote in votes)


def _reply(vote: Vote, votes: list[status.Ballot]) -> VoteReply:
    """The tally as it stood at this vote, so that asking again shows nothing new."""
    counted = status.counted(ballot for ballot in votes if ballot.id <= vote.pk)
    others = [ballot for ballot in counted if ballot.id != vote.pk]
    counts = len(others) < len(counted)
    if vote.question.pool == Pool.SEALED:
        return VoteReply(vote, None, counts)
    before, after = (_tally(side).answer(settings.QUORUM) for side in (others, counted))
    return VoteReply(vote, _tally(counted), counts, settled_it=before is None and after is not None)
