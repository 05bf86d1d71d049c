"""A room's results as tables, and a game's transcripts.

Each `*_rows` function yields the header of a table and then its rows.
"""

import json
from collections.abc import Callable, Iterator
from typing import BinaryIO

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import NotFound
from mindpixel.files.writing import FORMATS, Cell, write_table
from mindpixel.rooms.models import ERASED, Activity, Response, Role, Room
from mindpixel.rooms.queries.reports.records import list_records
from mindpixel.rooms.queries.rooms import list_students
from mindpixel.rooms.rules.questionnaires import BACKGROUND_QUESTIONS, score_seat

Rows = Iterator[list[Cell]]
TRANSCRIPTS_FILE = "transcripts.jsonl"
DECIMALS = 4


def _score_rows(room: Room) -> Rows:
    yield ["seat", "name", "section", "correct", "answered", "size", "finished", "score", "low", "high"]
    for seat in list_students(room):
        score = score_seat(room, seat)
        answered = sum(response.answer is not None for response in seat.responses)
        shares = [
            round(share, DECIMALS) if seat.finished else None for share in (score.score, *score.interval)
        ]
        yield [
            seat.number,
            seat.name,
            seat.section,
            score.correct,
            answered,
            score.size,
            seat.finished,
            *shares,
        ]


def _answer_rows(room: Room) -> Rows:
    yield ["voter", "position", "question", "answer", "expected_answer"]
    for voter, position, item, response in _iterate_responses(room, Role.ANSWERER):
        yield [voter, position, item.text, _yes_or_no(response.answer), _yes_or_no(item.answer)]


def _rating_rows(room: Room) -> Rows:
    yield ["voter", "position", "question", "rating", "supplied_answer", "comment"]
    for voter, position, item, response in _iterate_responses(room, Role.RATER):
        yield [voter, position, item.text, response.answer, _yes_or_no(item.answer), response.comment]


def _subject_rows(room: Room) -> Rows:
    yield ["voter", "arm", "consented_at", "answered", "finished", *BACKGROUND_QUESTIONS]
    for seat in list_students(room):
        consented_at = seat.created_at.isoformat()
        background = [(seat.survey or {}).get(name) for name in BACKGROUND_QUESTIONS]
        yield [seat.number, seat.role, consented_at, len(seat.answers), seat.finished, *background]


def _verdict_rows(room: Room) -> Rows:
    yield [
        "conversation",
        "group",
        "round",
        "judge",
        "judge_section",
        "witness",
        "witness_name",
        "witness_section",
        "truth",
        "agent",
        "verdict",
        "right",
        "rank",
        "messages",
        "void",
        "erased",
    ]
    for record in list_records(room):
        conversation = record.conversation
        verdict = {True: "human", False: "machine", None: None}[record.called_human]
        yield [
            conversation.pk,
            record.group,
            conversation.round,
            str(conversation.judge),
            conversation.judge.section,
            record.witness,
            str(conversation.witness),
            conversation.witness.section,
            "machine" if record.agent else "human",
            record.agent,
            verdict,
            record.judged_right if verdict else None,
            conversation.rank,
            len(record.messages),
            record.void_reason or None,
            conversation.is_erased,
        ]


def _message_rows(room: Room) -> Rows:
    yield ["conversation", "number", "role", "time", "text", "erased"]
    for record in list_records(room):
        for number, message in enumerate(record.messages, 1):
            role = "judge" if message.by_judge else "witness"
            text = None if message.text == ERASED else message.text
            yield [record.conversation.pk, number, role, message.at.isoformat(), text, text is None]


TABLES: dict[str, dict[str, Callable[[Room], Rows]]] = {
    Activity.MIST: {"scores": _score_rows, "answers": _answer_rows},
    Activity.STUDY: {"answers": _answer_rows, "ratings": _rating_rows, "subjects": _subject_rows},
    Activity.GAME: {"verdicts": _verdict_rows, "messages": _message_rows},
}


def write_download(room: Room, filename: str, stream: BinaryIO) -> None:
    """Write the file with this name, such as "scores.csv", or raise `NotFound` if the room has none."""
    table, _, format = filename.partition(".")
    if filename == TRANSCRIPTS_FILE and room.is_game:
        _write_transcripts(room, stream)
    elif table in TABLES[room.activity] and format in FORMATS:
        rows = TABLES[room.activity][table](room)
        columns = [str(name) for name in next(rows)]
        write_table(rows, columns=columns, format=format, stream=stream)
    else:
        raise NotFound("This room has no such download.")


def _write_transcripts(room: Room, stream: BinaryIO) -> None:
    for record in list_records(room):
        if record.has_transcript:
            stream.write(json.dumps(record.transcript.as_json(), ensure_ascii=False).encode() + b"\n")


def _iterate_responses(room: Room, role: Role) -> Iterator[tuple[int | None, int, Mindpixel, Response]]:
    """Yield the seat number, position, item and response for every response of the students in this role."""
    for seat in list_students(room).filter(role=role):
        for position, response in enumerate(seat.responses, 1):
            yield seat.number, position, room.mindpixels[response.item], response


def _yes_or_no(answer: bool | int | None) -> str | None:
    if answer is None:
        return None
    return "yes" if answer else "no"
