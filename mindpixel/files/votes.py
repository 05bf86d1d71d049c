"""Reading a crowd's votes, and the known answers that go with them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

from mindpixel.core.errors import Refusal
from mindpixel.core.text import MIN_LENGTH, clean_line, clean_question
from mindpixel.files.layout import ANSWER_NAMES, KEY_NAMES, QUESTION_NAMES, Layout
from mindpixel.files.reading import parse_records, read_records
from mindpixel.files.rows import Progress, Rejected, quoted
from mindpixel.files.values import answer_word, label, read_boolean, read_id, read_time

_ITEM_NAMES = "item itemid questionid qid task taskid hitid object objectid instance example unit unitid"
_VOTERS = "voter worker annotator rater user judge coder participant respondent person performer"
_VOTER_NAMES = " ".join(f"{name} {name}id {name}name" for name in _VOTERS.split())
_NAMES_ITEM = {"item": _ITEM_NAMES, "id": "id", "question": QUESTION_NAMES}
_VOTES = Layout(
    {
        **_NAMES_ITEM,
        "voter": _VOTER_NAMES,
        "answer": f"{ANSWER_NAMES} vote rating judgment judgement annotation choice",
        "counted": "counted",
        "created_at": "createdat",
    },
    needs=[list(_NAMES_ITEM), ["voter"], ["answer"]],
)
_KNOWN = Layout(
    {**_NAMES_ITEM, "answer": f"{ANSWER_NAMES} {KEY_NAMES}"}, needs=[list(_NAMES_ITEM), ["answer"]]
)
_ANSWER_AT = _VOTES.fields.index("answer")
_LABEL_SAMPLE = 5000


# Not frozen: that alone would add half to the time that a million votes take.
@dataclass(slots=True)
class VoteRow:
    line: int
    item: str
    text: str
    voter: str
    answer: str
    counted: bool
    created_at: datetime | None


@dataclass(frozen=True, slots=True)
class KnownRow:
    line: int
    item: str
    answer: bool


def read_votes(
    path: Path, *, any_label: bool = False, progress: Progress | None = None
) -> Iterator[VoteRow | Rejected]:
    """With `any_label`, an answer that is not yes, no or unsure is kept as a category, in lower case."""
    records = read_records(path, _VOTES, progress)
    read_answer: Callable[[str], str | None] = answer_word
    if any_label:
        head = list(islice(records, _LABEL_SAMPLE))
        read_answer = _categories({r[2][_ANSWER_AT] or "" for r in head if not isinstance(r, Rejected)})
        records = chain(head, records)
    # A question's text comes again with each of its votes.
    clean = lru_cache(maxsize=1 << 16)(clean_question)
    yield from parse_records(records, partial(_vote, read_answer, clean))


def read_known(path: Path) -> Iterator[KnownRow | Rejected]:
    return parse_records(read_records(path, _KNOWN, None), _known)


def _categories(sample: set[str]) -> Callable[[str], str]:
    """On a scale of 1 to 5, 1 is no yes; among the grades A to F, F is no false."""
    others = [label(cell) for cell in sample if answer_word(cell) is None]
    scale = any(word.lstrip("-").isdigit() for word in others)
    letters = any(len(word) == 1 and word.isalpha() for word in others)

    @lru_cache(maxsize=256)
    def category(cell: str) -> str:
        word, answer = label(cell), answer_word(cell)
        is_code = (scale and word.isdigit()) or (letters and len(word) == 1 and word.isalpha())
        return word if answer is None or is_code else answer

    return category


def _vote(
    read_answer: Callable[[str], str | None],
    clean: Callable[[str], str],
    line: int,
    item: str | None,
    row_id: str | None,
    question: str | None,
    voter: str | None,
    answer: str | None,
    counted: str | None,
    created_at: str | None,
) -> VoteRow:
    # Beside a question, a column called "id" numbers the votes.
    item, text = _item(row_id if item is None and question is None else item, question, clean)
    if not (voter := read_id(voter)):
        raise Refusal("The row has no voter.")
    if (word := read_answer(answer or "")) is None:
        raise Refusal(f"The answer {quoted(answer or '')} is not yes, no or unsure.")
    if not word:
        raise Refusal("The row has no answer.")
    counts = not counted or read_boolean(counted, "counted value") is not False
    return VoteRow(line, item, text, voter, word, counts, read_time(created_at) if created_at else None)


def _known(
    line: int, item: str | None, row_id: str | None, question: str | None, answer: str | None
) -> KnownRow:
    item = row_id if item is None else item
    item, _ = _item(item, question if item is None else None, clean_question)
    if (known := read_boolean(answer, "answer")) is None:
        raise Refusal("The row has no answer.")
    return KnownRow(line, item, known)


def _item(item: str | None, question: str | None, clean: Callable[[str], str]) -> tuple[str, str]:
    text = ""
    if question and question.strip():
        # Published crowd sets often put running numbers in a column called "question".
        if item is None and (len(question.strip()) < MIN_LENGTH or question.strip().isdigit()):
            item = clean_line(question)
        else:
            text = clean(question)
    if not (item := text if item is None else read_id(item)):
        raise Refusal("The row has no item.")
    return item, text
