"""The corpus as rows for a file. Read them inside `one_moment`, so that tallies equal the votes."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q, QuerySet

from mindpixel.corpus.models import CROWD, OWN_LICENCE, Pool, Question, Source, Status, Vote
from mindpixel.corpus.queries import questions
from mindpixel.files.writing import Cell

QUESTION_COLUMNS = {
    "id": "The question's id on the site",
    "question": "Its text",
    "answer": "yes or no; empty while it has no key",
    "status": "open, settled or contested",
    "origin": "crowd, starter (model-written), or the name of an import",
    "provisional": "True when the answer is model-written or imported, and not yet voted",
    "topic": "Its topic",
    "language": "Its language code",
    "yes": "Counted yes votes; empty while it is open",
    "no": "Counted no votes; empty while it is open",
    "unsure": "Counted unsure votes; empty while it is open",
    "probability": "Of yes, by the consensus model; empty while it is open",
    "licence": "The licence of its text",
    "credit": "Who to credit for it",
    "created_at": "The day it was added",
    "public": "Whether it may be shown in public; always true in a snapshot",
}
VOTE_COLUMNS = {
    "question_id": "The question's id",
    "question": "Its text",
    "voter": "A pseudonym, the same for all of one person's votes",
    "answer": "yes, no or unsure",
    "counted": "Whether it counts towards the answer",
    "created_at": "The day it was cast",
}
_DECIDED = (Status.SETTLED, Status.CONTESTED)
_WORDS = {True: "yes", False: "no", None: None}
_ROWS_AT_ONCE = 5000


def question_rows(*, public: bool) -> Iterator[tuple[Cell, ...]]:
    """Settled ones first, so that a loader that guesses types from the first rows finds them filled."""
    fields = ("pk", "text", "answer", "status", "topic", "language", "created_at", "public", "source_id")
    rows = _questions(public).order_by("pk").values_list(*fields, "yes", "no", "unsure", "probability")
    credits = {name: rest for name, *rest in Source.objects.values_list("name", "licence", "credit")}
    for part in (rows.filter(status=Status.SETTLED), rows.exclude(status=Status.SETTLED)):
        for pk, text, answer, status, topic, language, at, shown, source, *votes in part.iterator(
            _ROWS_AT_ONCE
        ):
            yield (
                *(pk, text, _WORDS[answer], status, source or CROWD),
                *(answer is not None and status == Status.OPEN, topic, language),
                *([None] * len(votes) if public and status not in _DECIDED else votes),
                *(credits[source] if source else (OWN_LICENCE, "Mindpixel contributors")),
                *(_time(at, public), shown),
            )


def vote_rows(*, public: bool) -> Iterator[tuple[Cell, ...]]:
    """In the order cast. A withdrawn vote leaves once the worker has taken it off the tally."""
    shown = _questions(public).filter(status__in=_DECIDED) if public else _questions(public)
    votes = Vote.objects.filter(Q(withdrawn=False) | Q(counted=True), question__in=shown).order_by("pk")
    rows = votes.values_list(
        "question_id", "question__text", "person__pseudonym", "answer", "counted", "created_at"
    )
    words = dict(Vote.Answer.choices)
    for question_id, text, voter, answer, counted, at in rows.iterator(_ROWS_AT_ONCE):
        yield question_id, text, voter, str(words[answer]), counted, _time(at, public)


def _questions(public: bool) -> QuerySet[Question]:
    """A wording with no fingerprint stays out: on import it would pass for the one that replaced it."""
    return (
        questions.public_questions()
        if public
        else Question.objects.filter(pool=Pool.PRACTICE, fingerprint__isnull=False)
    )


def _time(moment: datetime, public: bool) -> str:
    """In public only the day, because the second of a vote could point to a person."""
    return moment.date().isoformat() if public else moment.isoformat(timespec="seconds")


TABLES = {"questions": (QUESTION_COLUMNS, question_rows), "votes": (VOTE_COLUMNS, vote_rows)}
