"""Reading questions, with whatever a file says about their answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mindpixel.core.caching import cache_short_texts
from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_language, clean_line, clean_question, clean_topic
from mindpixel.files.layout import ANSWER_NAMES, KEY_NAMES, QUESTION_NAMES, Layout
from mindpixel.files.reading import parse_records, read_records
from mindpixel.files.rows import Progress, Rejected
from mindpixel.files.values import answer_word, label, read_boolean, read_count, read_id, read_share

MAX_REF_LENGTH = 100
STATUSES = ("held", "open", "settled", "contested", "removed")

_YES_FROM, _NO_UP_TO = 0.8, 0.2
_LIST_MARKS = re.compile(r"""[,;|\[\]"'\n]""")
_LAYOUT = Layout(
    {
        "question": QUESTION_NAMES,
        "answer": f"{ANSWER_NAMES} {KEY_NAMES}",
        "share": "share yesshare shareyes shareofyes yesrate yesfraction fractionyes proportionyes",
        "percent": "percent percentage percentyes yespercent yespercentage pctyes sharepercent",
        "probability": "probability prob pyes",
        "yes": "yes yesvotes votesyes yescount countyes nyes numyes",
        "no": "no novotes votesno nocount countno nno numno",
        "validations": "validations",
        "topic": "topic category",
        "language": "language lang",
        "id": "id questionid qid exid idx ref uid itemid",
        "status": "status",
        "origin": "origin",
        "licence": "licence license",
        "credit": "credit",
        "public": "public",
    },
    needs=[["question"]],
    headerless=True,
)
_topic = cache_short_texts(clean_topic)


@dataclass(frozen=True, slots=True)
class QuestionRow:
    line: int
    text: str
    answer: bool | None
    contested: bool
    topic: str
    language: str
    ref: str
    status: str
    origin: str
    licence: str
    credit: str
    public: bool = True


def read_questions(
    path: Path, *, progress: Progress | None = None, max_workbook_text: int | None = None
) -> Iterator[QuestionRow | Rejected]:
    """`BadFile` can come at any point of the iteration: damage may be at the file's end.

    `max_workbook_text` limits the characters in a workbook's cells, for a file that is not trusted.
    """
    return parse_records(read_records(path, _LAYOUT, progress, max_workbook_text), _parse)


def _parse(line: int, *cells: str | None) -> QuestionRow:
    row = dict(zip(_LAYOUT.fields, cells, strict=True))
    if not (question := row["question"]) or not question.strip():
        raise Refusal("The row has no question.")
    text = clean_question(question)
    status = label(row["status"] or "")
    status = status if status in STATUSES else ""
    answer = read_boolean(row["answer"], "answer")
    contested = status == "contested"
    # Our export's tallies are the site's votes so far, which its status has already weighed.
    is_export = bool(status) and row["origin"] is not None
    if not is_export and (share := _share_of_yes(row)) is not None:
        side = True if share >= _YES_FROM else False if share <= _NO_UP_TO else None
        contested = contested or side is None or answer not in (None, side)
        answer = side
    ref = read_id(row["id"])
    if len(ref) > MAX_REF_LENGTH:
        raise Refusal(f"An id has at most {MAX_REF_LENGTH} characters, and this one has {len(ref)}.")
    language = (row["language"] or "").strip()
    origin, licence, credit = (
        clean_line(row[f] or "") if status else "" for f in ("origin", "licence", "credit")
    )
    return QuestionRow(
        line=line,
        text=text,
        answer=None if contested else answer,
        contested=contested,
        topic=_topic(row["topic"] or ""),
        language=language and clean_language(language),
        ref=ref,
        status=status,
        origin=origin,
        licence=licence,
        credit=credit,
        public=not status or read_boolean(row["public"], "public value") is not False,
    )


def _share_of_yes(row: dict[str, str | None]) -> float | None:
    yes, no = read_count(row["yes"]), read_count(row["no"])
    if row["validations"] and not yes + no:
        votes = [answer_word(vote) for vote in _LIST_MARKS.split(row["validations"]) if len(vote) > 1]
        yes, no = votes.count("yes"), votes.count("no")
    if yes + no:
        return yes / (yes + no)
    if row["share"] is not None:
        return read_share(row["share"])
    if row["percent"] is not None:
        return read_share(row["percent"], percent=True)
    # Beside an answer, a probability may be some model's confidence in that answer, not the share of yes.
    return read_share(row["probability"]) if row["answer"] is None else None
