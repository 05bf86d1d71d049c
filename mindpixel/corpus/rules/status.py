"""A question's standing as a function of its votes, its imported answer and its moderation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.conf import settings

from mindpixel.core.settling import Tally, vote_limit
from mindpixel.core.terms import terms
from mindpixel.core.text import fingerprint
from mindpixel.corpus.models import STARTER, Moderation, Pool, Question, Queue, Status, Vote
from mindpixel.db import sql

VOTES_PER_ADDRESS = 2
MAX_VOTES_FOR_AGREEMENT = 5

_WORDLESS = re.compile(r"\[item .+ of .+\]")


class Ballot(NamedTuple):
    """A vote with all that decides whether it counts."""

    id: int
    answer: int
    trust: int
    address: str
    was_counted: bool
    withdrawn: bool
    banned: bool
    careful: bool | None
    is_check: bool


def ballots(question_ids: Iterable[int]) -> dict[int, list[Ballot]]:
    """Each question's votes, oldest first."""
    rows = sql.rows(
        f"""SELECT v.question_id, v.id, v.answer, v.trust, v.address, v.counted, v.withdrawn,
        p.banned, r.careful, v.expected IS NOT NULL
        FROM corpus_vote v JOIN people_person p ON p.id = v.person_id
        LEFT JOIN corpus_voter r ON r.person_id = v.person_id
        WHERE v.question_id IN ({sql.id_list(question_ids)})"""
    )
    found = defaultdict(list)
    for row in sorted(rows):
        found[row[0]].append(Ballot(*row[1:]))
    return found


def counted(votes: Iterable[Ballot]) -> list[Ballot]:
    from_address: Counter[str] = Counter()
    kept = []
    for vote in votes:
        # Voters qualify by matching the checks, so counting those would turn noise into agreement.
        if vote.is_check or vote.withdrawn or vote.banned or vote.trust == Vote.Trust.NEVER:
            continue
        if vote.trust == Vote.Trust.GATED:
            if not vote.careful or from_address[vote.address] >= VOTES_PER_ADDRESS:
                continue
            from_address[vote.address] += 1
        kept.append(vote)
    return kept


def votes_for_agreement() -> int:
    """Return how many of each question's first votes go into the agreement statistics.

    Dealing stops early when people agree, so using more votes than the quorum would inflate agreement.
    """
    return min(max(settings.QUORUM, 2), MAX_VOTES_FOR_AGREEMENT)


def votes_needed(question: Question, tally: Tally) -> int:
    """Return the least number of counted votes that the question still waits for.

    A sealed question is always dealt up to the vote limit. If dealing stopped when it settled, a voter
    could watch for that and learn whether the others agreed.
    """
    if question.pool == Pool.SEALED:
        return max(0, vote_limit(settings.QUORUM) - tally.total)
    return tally.needed(settings.QUORUM)


def derive_from_votes(
    question: Question, answers: Sequence[int], trusted: Iterable[int] = ()
) -> dict[str, Any]:
    """Return all of the question's derived fields.

    `answers` are its counted votes in order, and `trusted` are those that were imported or cast in private.
    """
    tally, first = Tally.of(answers), Tally.of(answers[: votes_for_agreement()])
    trusted_answer = Tally.of(trusted).answer(settings.QUORUM)
    return {
        **tally._asdict(),
        "first_yes": first.yes,
        "first_no": first.no,
        "trusted_answer": trusted_answer,
        **derive_from_tally(question, tally, trusted_answer),
    }


def derive_from_tally(question: Question, tally: Tally, trusted_answer: bool | None = None) -> dict[str, Any]:
    """Return the fields that follow from the tally. `audit` lists what this reads and returns."""
    status, answer = _status(question, tally)
    live = status not in (Status.HELD, Status.REMOVED) and not question.wordless
    queue = _queue(question, tally, status) if live else None
    return {
        "status": status,
        "answer": answer,
        "anchor_answer": _anchor_answer(question, tally, trusted_answer) if live else None,
        "queue": queue,
        "needed": votes_needed(question, tally) if queue else 0,
    }


def build_question(text: str, **fields: Any) -> Question:
    """An unsaved question, standing as it does with no votes."""
    key = fingerprint(text)
    # Contributions take turns by age. Imports are scrambled, as their files may be sorted by answer.
    imported = bool(fields.get("source_id"))
    turn = int(key[-7:], 16) if imported else 0
    fields["wordless"] = imported and bool(_WORDLESS.fullmatch(text))
    question = Question(
        text=text, terms=" ".join(terms(text)), **{"fingerprint": key, "turn": turn, **fields}
    )
    for name, value in derive_from_tally(question, Tally()).items():
        setattr(question, name, value)
    return question


def wordless_text(item: str, source: str) -> str:
    """Stands in for the text of an item that came with only an id, here and in exports."""
    return f"[item {item} of {source}]"


def _status(question: Question, tally: Tally) -> tuple[str, bool | None]:
    if question.moderation in (Moderation.HELD, Moderation.REMOVED):
        return Status(question.moderation), None
    if (answer := tally.answer(settings.QUORUM)) is not None:
        return Status.SETTLED, answer
    if tally.contested(settings.QUORUM) or question.imported_contested:
        return Status.CONTESTED, None
    return Status.OPEN, question.imported_answer


def _disputes(tally: Tally, answer: bool | None) -> bool:
    return answer is not None and (tally.no > tally.yes if answer else tally.yes > tally.no)


def _queue(question: Question, tally: Tally, status: str) -> int | None:
    if question.pool == Pool.SEALED:
        return _sealed_queue(question, tally.total)
    if status == Status.SETTLED:
        return Queue.RECHECK
    if status == Status.CONTESTED:
        # Five wrong votes take twenty right ones to overturn, which is past the vote limit.
        hopeful = tally.could_still_settle(settings.QUORUM) and not question.imported_contested
        return Queue.RECHECK if hopeful else None
    if question.source_id is None or _disputes(tally, question.imported_answer):
        return Queue.CROWD
    return Queue.UNANSWERED if question.imported_answer is None else Queue.PROVISIONAL


def _sealed_queue(question: Question, votes: int) -> int | None:
    """Choose a sealed question's queue without looking at its answer or at which way its votes lean."""
    if votes >= vote_limit(settings.QUORUM) or question.imported_contested:
        return None
    if votes >= 2 * settings.QUORUM:
        # Most have settled by now, so their remaining votes can wait.
        return Queue.SEALED
    if question.source_id is None:
        return Queue.CROWD
    return Queue.UNANSWERED if question.imported_answer is None else Queue.SEALED


def _anchor_answer(question: Question, tally: Tally, trusted_answer: bool | None) -> bool | None:
    """Return the answer against which the question checks voters, if it may.

    That answer never comes from the public's own votes, or a few voters could settle wrong answers and so
    fail everyone who might overturn them. Unless a moderator gave it, it lapses while the votes lean
    against it.
    """
    if question.pool == Pool.SEALED:
        return None
    if question.marked_answer is not None:
        return question.marked_answer
    known = trusted_answer
    if known is None and question.source_id == STARTER:
        known = question.imported_answer
    # Unsure votes cost a voter nothing, so they must not be able to use up a language's anchors.
    split = tally._replace(unsure=0).contested(settings.QUORUM)
    return None if split or _disputes(tally, known) else known
