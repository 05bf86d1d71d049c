"""Reading a file of conversations: JSON lines or a JSON array, gzipped or not."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from mindpixel.core.errors import BadFile, Refusal
from mindpixel.core.text import fold_for_search
from mindpixel.files.decoding import decode
from mindpixel.files.json_values import Value, is_json, json_values
from mindpixel.files.layout import Layout
from mindpixel.files.rows import Rejected, quoted
from mindpixel.files.source import open_source
from mindpixel.files.values import answer_word, read_id
from mindpixel.judge.conversations import HUMAN, JUDGE, MACHINE, WITNESS, Conversation, Turn

EXAMPLE = '{"id": "1", "turns": [{"role": "judge", "text": "…"}, {"role": "witness", "text": "…"}]}'


def _spellings(meanings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split(",")}


_KINDS = _spellings(
    {
        HUMAN: "human,person,people,humans,human being,h",
        MACHINE: "machine,bot,chatbot,robot,ai,a.i,computer,program,model,llm,not human,non-human,m",
    }
)
_ROLES = _spellings({JUDGE: "judge,interrogator,interviewer,user", WITNESS: "witness,interviewee,assistant"})
_TURN_KEYS = {"role", "speaker", "text", "content"}


class _Rows(Layout):
    """Tells a conversation from a wrapper around conversations, by its keys that hold single values."""

    def score(self, header: Iterable[str]) -> int:
        keys = list(header)
        return 0 if _TURN_KEYS.intersection(map(fold_for_search, keys)) else super().score(keys) or not keys


_FIELDS = ("id", "witness", "agent", "group")
_LAYOUT = _Rows({name: name for name in _FIELDS}, needs=[_FIELDS])


def read_conversations(path: Path, *, labels: bool = True) -> Iterator[Conversation | Rejected]:
    """Without `labels`, the witness, agent and verdicts are not read, so a bad one costs no row."""
    for number, value in enumerate(_values(path), 1):
        if isinstance(value, Rejected):
            yield value
            continue
        line, place, row = value
        try:
            yield _conversation(row, number, labels)
        except Refusal as refusal:
            yield Rejected(line, place + refusal.detail)


def _values(path: Path) -> Iterator[Value | Rejected]:
    try:
        with open_source(path, None) as source:
            if source.is_zip:
                raise BadFile("The file is a zip archive or a workbook: give conversations as JSON lines.")
            chunks = decode(source.blocks())
            start = next(chunks, "")
            if is_json(start):
                yield from json_values(start, chunks, _LAYOUT)
            elif any(chunk.strip() for chunk in chain([start], chunks)):
                raise BadFile(f"The file is not JSON. Write a conversation a line, as in {EXAMPLE}")
    except BadFile as refusal:
        # The shared readers advise saving a table, which cannot hold a conversation.
        cause, _, advice = refusal.detail.partition(": ")
        raise BadFile(f"{cause}: give JSON lines.") if "CSV" in advice else refusal from None


def _conversation(row: Any, number: int, labels: bool) -> Conversation:
    fields = _fields(row, "The row")
    turns = fields.get("turns", fields.get("messages"))
    if not isinstance(turns, list):
        raise Refusal(f'The row has no list of "turns". Write it as {EXAMPLE}')
    name = read_id(_text(fields.get("id"), "The id")) or str(number)
    known = fields if labels else {}
    verdicts = known.get("verdicts", known.get("verdict"))
    guesses = [_kind(guess, "verdict") for guess in (verdicts if isinstance(verdicts, list) else [verdicts])]
    return Conversation(
        id=name,
        witness=_kind(known.get("witness", known.get("label")), "witness"),
        agent=_name(known.get("agent"), "The agent") or None,
        verdicts=tuple(filter(None, guesses)),
        group=_name(fields.get("group"), "The group") or name,
        turns=tuple(_turn(turn, f"Turn {place}") for place, turn in enumerate(turns, 1)),
    )


def _turn(turn: Any, where: str) -> Turn:
    fields = _fields(turn, where)
    role = _text(fields.get("role", fields.get("speaker")), f"{where}'s role")
    if _word(role) not in _ROLES:
        raise Refusal(f"{where} has the role {quoted(role)}: it must be judge or witness.")
    if not fields.keys() & {"text", "content"}:
        raise Refusal(f'{where} has no "text".')
    return Turn(_ROLES[_word(role)], _text(fields.get("text", fields.get("content")), f"{where}'s text"))


def _fields(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{what} is not a JSON object.")
    return {fold_for_search(key): member for key, member in value.items()}


def _text(value: Any, what: str) -> str:
    if isinstance(value, list | dict):
        raise Refusal(f"{what} is a list or an object, not a single value.")
    text = "" if value is None else str(value)
    # This is what decoding leaves for a bad byte. Other lone surrogates are emoji cut in half, and harmless.
    if "\udcff" in text:
        raise Refusal(f"{what} has bytes that are not in the file's encoding: save it as UTF-8.")
    return text


def _name(value: Any, what: str) -> str:
    text = _text(value, what)
    return "" if answer_word(text) == "" else read_id(text)


def _kind(value: Any, name: str) -> str | None:
    text = _text(value, f"The {name}")
    if answer_word(text) in ("", "unsure"):
        return None
    if _word(text) not in _KINDS:
        raise Refusal(f"The {name} {quoted(text)} is neither human nor machine.")
    return _KINDS[_word(text)]


def _word(text: str) -> str:
    return fold_for_search(text).rstrip(".:")
