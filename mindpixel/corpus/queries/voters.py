"""What one person wrote and voted."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, When

from mindpixel.core.settling import NO, YES
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import (
    DECIDED,
    Flag,
    PendingRecount,
    Pool,
    Question,
    SeenQuestion,
    Status,
    Vote,
    Voter,
)
from mindpixel.corpus.queries.ballots import ballots_by_question
from mindpixel.corpus.queries.dealing import has_anchors_left
from mindpixel.corpus.queries.questions import with_other_halves
from mindpixel.corpus.rules.checks import CheckRecord
from mindpixel.corpus.rules.counting import NotCounted, why_not_counted
from mindpixel.db.bulk import chunks
from mindpixel.people.models import Person

MIN_VOTES_FOR_SHARE = 5


class Qualifying(NamedTuple):
    """What a voter whose votes do not count has to do about it."""

    record: CheckRecord
    has_checks_left: bool
    has_checks_in_english: bool


class VoteSummary(NamedTuple):
    """How many votes a person has cast, how many of them count, and how often they agreed with the others."""

    votes: int = 0
    counted: int = 0
    checks: int = 0
    over_address_limit: int = 0
    not_qualified: int = 0
    compared: int = 0
    agreed: int = 0

    @property
    def share(self) -> float | None:
        return self.agreed / self.compared if self.compared >= MIN_VOTES_FOR_SHARE else None


def get_voter(person: Person) -> Voter:
    """Return the person's voter, or an unsaved one. Straight after a vote this needs no query."""
    return getattr(person, "voter", None) or Voter()


def get_qualifying(person: Person, language: str) -> Qualifying | None:
    """Return how the person can qualify by voting in this language, or None if they are qualified."""
    voter = get_voter(person)
    if voter.careful:
        return None
    has_checks_left = has_anchors_left(person, language)
    in_english = not has_checks_left and has_anchors_left(person, DEFAULT_LANGUAGE)
    return Qualifying(CheckRecord.of(voter), has_checks_left, in_english)


def questions_of(person: Person) -> QuerySet[Question]:
    """Return the questions that the person wrote and has not since corrected, newest first."""
    return (
        person.questions.filter(corrected_to=None).order_by("-id") if person.pk else Question.objects.none()
    )


def summarize_questions(person: Person) -> dict[str, int]:
    """Count the person's questions by how they were decided. Sealed ones count only as sealed."""
    settled = Q(pool=Pool.PRACTICE, status=Status.SETTLED)
    return questions_of(person).aggregate(
        written=Count("pk"),
        settled=Count("pk", filter=settled),
        confirmed=Count("pk", filter=settled & Q(answer=F("author_answer"))),
        sealed=Count("pk", filter=Q(pool=Pool.SEALED)),
        contested=Count("pk", filter=Q(pool=Pool.PRACTICE, status=Status.CONTESTED)),
    )


def latest_votes(person: Person, limit: int) -> list[Vote]:
    """Return the person's latest votes, newest first."""
    return list(person.votes.select_related("question").order_by("-id")[:limit]) if person.pk else []


def latest_flag(person: Person) -> Flag | None:
    """Return the person's latest flag, with its question."""
    return person.flags.select_related("question").order_by("id").last() if person.pk else None


def has_pending_recounts(person: Person) -> bool:
    """Return whether the worker has yet to recount a question that the person wrote or voted on."""
    if not person.pk:
        return False
    voted = Exists(person.votes.filter(question=OuterRef("question")))
    return PendingRecount.objects.filter(voted | Q(person=person) | Q(question__author=person)).exists()


def summarize_votes(person: Person) -> VoteSummary:
    """Count the person's votes, and how often they sided with most of the others on a decided question.

    Their own vote is left out of that majority. Sealed questions stay out, or this would reveal their key.
    """
    if not person.pk:
        return VoteSummary()
    votes = person.votes.filter(withdrawn=False).alias(
        others_lead=F("question__yes")
        - F("question__no")
        - Case(When(counted=True, answer=YES, then=1), When(counted=True, answer=NO, then=-1), default=0)
    )
    decided = Q(question__status__in=DECIDED, question__pool=Pool.PRACTICE)
    same = Q(answer=YES, others_lead__gt=0) | Q(answer=NO, others_lead__lt=0)
    counts = votes.aggregate(
        votes=Count("pk"),
        checks=Count("pk", filter=Q(expected__isnull=False)),
        compared=Count("pk", filter=decided & Q(answer__in=(YES, NO)) & ~Q(others_lead=0)),
        agreed=Count("pk", filter=decided & same),
    )
    reasons = _count_reasons(person)
    return VoteSummary(
        counted=counts["votes"] - counts["checks"] - reasons.total(),
        over_address_limit=reasons[NotCounted.ADDRESS_LIMIT],
        not_qualified=reasons[NotCounted.NOT_QUALIFIED],
        **counts,
    )


def _count_reasons(person: Person) -> Counter[NotCounted]:
    """Count the person's votes that do not count by their reason, leaving out checks and withdrawn votes.

    The worker may be behind, so `Vote.counted` only saves looking at votes that have no cause to change.
    """
    votes = person.votes.filter(withdrawn=False, expected=None)
    if not person.banned:
        still_trusted = Q() if get_voter(person).careful else Q(trust=Vote.Trust.AT_ONCE)
        votes = votes.exclude(still_trusted & Q(counted=True))
    reasons: Counter[NotCounted] = Counter()
    for rows in chunks(votes.values_list("pk", "question_id")):
        ballots = ballots_by_question([question_id for _, question_id in rows])
        reasons.update(filter(None, (why_not_counted(pk, ballots[question_id]) for pk, question_id in rows)))
    return reasons


def knows_any_answer(person: Person, question_ids: Collection[int]) -> bool:
    """Return whether the person wrote any of these questions, voted on one, or was shown an answer.

    Knowing one half of a pair is knowing the other.
    """
    question_ids = with_other_halves(question_ids)
    return (
        SeenQuestion.objects.filter(person=person, question__in=question_ids, answer_shown=True).exists()
        or person.votes.filter(question__in=question_ids).exists()
        or person.questions.filter(pk__in=question_ids).exists()
    )


def not_yet_shown(person: Person, question_ids: Collection[int]) -> list[int]:
    """Return the ids of the existing questions among these whose answer the person has not been shown."""
    shown = SeenQuestion.objects.filter(person_id=person.pk or 0, question=OuterRef("pk"), answer_shown=True)
    return list(Question.objects.filter(~Exists(shown), pk__in=question_ids).values_list("pk", flat=True))
