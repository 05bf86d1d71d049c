"""What one person wrote and voted."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, When

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.models import DECIDED, Pool, Question, SeenQuestion, Status, Vote
from mindpixel.people.models import Person

MIN_VOTES_FOR_SHARE = 5


class VoteSummary(NamedTuple):
    """How many votes a person has cast, and how often they agreed with the others."""

    votes: int = 0
    counted: int = 0
    checks: int = 0
    compared: int = 0
    agreed: int = 0

    @property
    def share(self) -> float | None:
        return self.agreed / self.compared if self.compared >= MIN_VOTES_FOR_SHARE else None


def questions_of(person: Person) -> QuerySet[Question]:
    """Return the questions that the person wrote, newest first."""
    return person.questions.order_by("-id") if person.pk else Question.objects.none()


def summarize_questions(person: Person) -> dict[str, int]:
    """Count the person's questions by how they were decided. Sealed ones count only as written."""
    settled = Q(pool=Pool.PRACTICE, status=Status.SETTLED)
    return questions_of(person).aggregate(
        written=Count("pk"),
        settled=Count("pk", filter=settled),
        confirmed=Count("pk", filter=settled & Q(answer=F("author_answer"))),
        contested=Count("pk", filter=Q(pool=Pool.PRACTICE, status=Status.CONTESTED)),
    )


def latest_votes(person: Person, limit: int) -> list[Vote]:
    """Return the person's latest votes, newest first."""
    return list(person.votes.select_related("question").order_by("-id")[:limit]) if person.pk else []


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
        all=Count("pk"),
        kept=Count("pk", filter=Q(counted=True)),
        checks=Count("pk", filter=Q(expected__isnull=False)),
        compared=Count("pk", filter=decided & Q(answer__in=(YES, NO)) & ~Q(others_lead=0)),
        agreed=Count("pk", filter=decided & same),
    )
    return VoteSummary(*counts.values())


def knows_any_answer(person: Person, question_ids: Collection[int]) -> bool:
    """Return whether the person wrote any of these questions, voted on one, or was shown an answer."""
    return (
        SeenQuestion.objects.filter(person=person, question__in=question_ids, answer_shown=True).exists()
        or person.votes.filter(question__in=question_ids).exists()
        or person.questions.filter(pk__in=question_ids).exists()
    )


def not_yet_shown(person: Person, question_ids: Collection[int]) -> list[int]:
    """Return the ids of the existing questions among these whose answer the person has not been shown."""
    shown = SeenQuestion.objects.filter(person_id=person.pk or 0, question=OuterRef("pk"), answer_shown=True)
    return list(Question.objects.filter(~Exists(shown), pk__in=question_ids).values_list("pk", flat=True))
