"""A room's results as tables, and a game's transcripts."""

import json
from collections.abc import Callable, Iterator
from typing import BinaryIO

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import NotFound
from mindpixel.files.writing import FORMATS, Cell, write_table
from mindpixel.rooms.actions.answering import BACKGROUND
from mindpixel.rooms.models import Activity, Response, Role, Room
from mindpixel.rooms.queries import rooms
from mindpixel.rooms.queries.reports import game, questionnaires

Table = Callable[[Room], Iterator[list[Cell]]]
TRANSCRIPTS = "transcripts.jsonl"


def scores(room: Room) -> Iterator[list[Cell]]:
    yield ["seat", "name", "section", "correct", "answered", "size", "finished", "score", "low", "high"]
    for seat in rooms.students(room):
        share, answered = (
            questionnaires.score(room, seat),
            sum(one.answer is not None for one in seat.responses),
        )
        figures = [round(value, 4) if seat.finished else None for value in (share.score, *share.interval)]
        yield [
            seat.number,
            seat.name,
            seat.section,
            share.correct,
            answered,
            share.size,
            seat.finished,
            *figures,
        ]


def answers(room: Room) -> Iterator[list[Cell]]:
    yield ["voter", "position", "question", "answer", "expected_answer"]
    for start, item, response in _responses(room, Role.ANSWERER):
        yield [*start, _word(response.answer, "yes", "no"), _word(item.answer, "yes", "no")]


def ratings(room: Room) -> Iterator[list[Cell]]:
    yield ["voter", "position", "question", "rating", "supplied_answer", "comment"]
    for start, item, response in _responses(room, Role.RATER):
        yield [*start, response.answer, _word(item.answer, "yes", "no"), response.comment]


def _responses(room: Room, role: Role) -> Iterator[tuple[list[Cell], Mindpixel, Response]]:
    for seat in rooms.students(room).filter(role=role):
        for position, response in enumerate(seat.responses, 1):
            item = room.mindpixels[response.item]
            yield [seat.number, position, item.text], item, response


def subjects(room: Room) -> Iterator[list[Cell]]:
    yield ["voter", "arm", "consented_at", "answered", "finished", *BACKGROUND]
    for seat in rooms.students(room):
        background = [(seat.survey or {}).get(name) for name in BACKGROUND]
        yield [
            seat.number,
            seat.role,
            seat.created_at.isoformat(),
            len(seat.answers),
            seat.finished,
            *background,
        ]


def verdicts(room: Room) -> Iterator[list[Cell]]:
    yield [
        *(
            "conversation",
            "group",
            "round",
            "judge",
            "judge_section",
            "witness",
            "witness_name",
            "witness_section",
        ),
        *("truth", "agent", "verdict", "right", "rank", "messages", "void"),
    ]
    for record in game.records(room):
        one, verdict = record.conversation, _word(record.called_human, "human", "machine")
        yield [
            *(one.pk, record.group, one.round, str(one.judge), one.judge.section),
            *(record.witness, str(one.witness), one.witness.section),
            *("machine" if record.agent else "human", record.agent, verdict, verdict and record.right),
            *(one.rank, len(record.messages), record.void or None),
        ]


def messages(room: Room) -> Iterator[list[Cell]]:
    yield ["conversation", "number", "role", "time", "text"]
    for record in game.records(room):
        for number, message in enumerate(record.messages, 1):
            role = _word(message.by_judge, "judge", "witness")
            yield [record.conversation.pk, number, role, message.at.isoformat(), message.text]


TABLES: dict[str, dict[str, Table]] = {
    Activity.MIST: {"scores": scores, "answers": answers},
    Activity.STUDY: {"answers": answers, "ratings": ratings, "subjects": subjects},
    Activity.GAME: {"verdicts": verdicts, "messages": messages},
}


def write(room: Room, file: str, stream: BinaryIO) -> None:
    name, _, format = file.partition(".")
    if file == TRANSCRIPTS and room.activity == Activity.GAME:
        for record in game.records(room):
            if not record.void:
                stream.write(json.dumps(record.transcript.as_json(), ensure_ascii=False).encode() + b"\n")
    elif name in TABLES[room.activity] and format in FORMATS:
        rows = TABLES[room.activity][name](room)
        write_table(rows, columns=list(map(str, next(rows))), format=format, stream=stream)
    else:
        raise NotFound("This room has no such download.")


def _word(value: bool | int | None, true: str, false: str) -> str | None:
    return None if value is None else true if value else false
