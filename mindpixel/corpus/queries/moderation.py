"""What waits for a moderator, and what they have done."""

from django.db.models import QuerySet

from mindpixel.corpus.models import Decision, Flag, Question, Status, Vote

MAX_VOTES_SHOWN = 100


def open_flags() -> QuerySet[Flag]:
    """Return the flags that no moderator has reviewed, except those of banned people."""
    return Flag.objects.filter(reviewed=False, person__banned=False)


def queue_length() -> int:
    """Return how many questions are held or flagged."""
    held = Question.objects.filter(status=Status.HELD).values_list("pk")
    return held.union(_flagged().values_list("question_id")).count()


def next_in_queue(*, after: int = 0) -> int | None:
    """Return the id of the oldest held or flagged question after this one, going round at the end."""
    held = (
        Question.objects.filter(status=Status.HELD, pk__gt=after).order_by("pk").values_list("pk", flat=True)
    )
    flagged = (
        _flagged().filter(question_id__gt=after).order_by("question_id").values_list("question_id", flat=True)
    )
    return min([*held[:1], *flagged[:1]], default=None) or (next_in_queue() if after else None)


def list_decisions() -> QuerySet[Decision]:
    """Return the moderation log, newest first."""
    related = ("moderator", "question", "replacement", "person", "reversed_by")
    return Decision.objects.select_related(*related).order_by("-pk")


def hold_reason(question: Question) -> str | None:
    """Return why the question was last held, unless that was reversed."""
    holds = list_decisions().filter(question=question, action=Decision.Action.HOLD, reversed_at=None)
    return holds.values_list("note", flat=True).first()


def votes_on(question: Question) -> QuerySet[Vote]:
    """Return the question's latest votes, with their voters."""
    return question.votes.select_related("person__voter").order_by("-pk")[:MAX_VOTES_SHOWN]


def _flagged() -> QuerySet[Flag]:
    return open_flags().exclude(question__status=Status.REMOVED)
