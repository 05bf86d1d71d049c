"""All that the site holds about one person, as a JSON file for them to download."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model
from django.utils import timezone

from mindpixel.corpus.models import Flag, Pool, Question, Vote
from mindpixel.interview.queries.documents import interview_document
from mindpixel.mist.models import Approval
from mindpixel.mist.queries import documents
from mindpixel.mist.queries import results as results_queries
from mindpixel.people.models import Person
from mindpixel.rooms.models import Seat

PAGE_SIZE = 200
# A result's row holds up to 1,000 questions.
RESULTS_PAGE_SIZE = 10

Record = dict[str, Any]


def write_json(person: Person, stream: BinaryIO, *, site: str) -> None:
    """Write one JSON object with a record on each line, holding only a page of rows in memory.

    It has nothing that the person may not see: no sealed question's answer, and no list of anchors.
    """
    encode = DjangoJSONEncoder(ensure_ascii=False).encode
    about = _fields("username", "pseudonym", "created_at", "banned")(person) if person.pk else None
    stream.write(f'{{\n "person": {encode(about)}'.encode())
    for name, (rows, describe) in _sections(person, site).items():
        stream.write(f',\n "{name}": ['.encode())
        for number, row in enumerate(rows if person.pk else ()):
            stream.write(f"{',' if number else ''}\n  {encode(describe(row))}".encode())
        stream.write(b"]")
    stream.write(b"\n}\n")


def _sections(person: Person, site: str) -> dict[str, tuple[Iterable[Model], Callable[[Any], Record]]]:
    """Each list in the file: its rows, which are read only when they are needed, and how to write one."""
    return {
        "questions": (
            _related(person, "questions"),
            _fields("id", "text", "author_answer", "topic", "language", "created_at"),
        ),
        "votes": (_related(person, "votes", "question"), _vote_data),
        "flags": (_related(person, "flags", "question"), _flag_data),
        "machines": (_related(person, "machines"), _fields("name", "version", "created_at")),
        "results": (_results(person), lambda result: dict(documents.result_document(result, site=site))),
        "rooms": (_related(person, "rooms"), _fields("title", "code", "activity", "created_at")),
        "seats": (_related(person, "seats", "room"), _seat_data),
        "interviews": (_related(person, "interviews"), lambda one: dict(interview_document(one, site=site))),
        "judgments": (
            _related(person, "judgments"),
            _fields("scores", "guessed_human", "flagged", "created_at"),
        ),
        "approvals": (Approval.objects.filter(pk=person.pk), _fields("note", "created_at", "approved_at")),
    }


def _related(person: Person, relation: str, join: str = "") -> Iterator[Model]:
    """The person's rows in order of primary key. Each page is a query of its own, so no cursor stays open."""
    rows = getattr(person, relation).order_by("pk")
    rows = rows.select_related(join) if join else rows
    page = list(rows[:PAGE_SIZE])
    while page:
        yield from page
        page = list(rows.filter(pk__gt=page[-1].pk)[:PAGE_SIZE])


def _results(person: Person) -> Iterator[Model]:
    """The person's results, newest first. Their ids are random, so those are listed before the paging."""
    results = results_queries.results_of(person).select_related("battery__machine__owner")
    ids = list(results.values_list("pk", flat=True))
    for start in range(0, len(ids), RESULTS_PAGE_SIZE):
        yield from results.filter(pk__in=ids[start : start + RESULTS_PAGE_SIZE])


def _fields(*names: str) -> Callable[[Model], Record]:
    return lambda row: {name: getattr(row, name) for name in names}


def _id_unless_sealed(question: Question) -> int | None:
    """A sealed question's id gives its place in an imported file, which may be sorted by answer."""
    return None if question.pool == Pool.SEALED else question.pk


def _flag_data(flag: Flag) -> Record:
    return {"question_id": _id_unless_sealed(flag.question), **_fields("reason", "created_at")(flag)}


def _vote_data(vote: Vote) -> Record:
    return {
        "question_id": _id_unless_sealed(vote.question),
        "question": None if vote.question.pool == Pool.SEALED else vote.question.text,
        "answer": vote.get_answer_display(),
        **_fields("counted", "withdrawn", "created_at")(vote),
    }


def _seat_data(seat: Seat) -> Record:
    """Their own words only, with no key and nothing about a witness: the room may still be playing."""
    now, items = timezone.now(), seat.room.mindpixels
    return {
        "room": seat.room.title,
        **_fields("name", "section", "survey", "created_at")(seat),
        "answers": [
            {"question": items[item].text, "answer": answer, "comment": comment}
            for item, answer, comment in seat.responses
        ],
        "conversations": [
            [message.text for message in conversation.shown(now) if message.by_judge == judging]
            for judging, conversations in ((True, seat.judged), (False, seat.witnessed))
            for conversation in conversations.order_by("round", "side")
        ],
    }
