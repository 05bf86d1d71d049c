import io
import json

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_question
from mindpixel.files import writing
from mindpixel.files.questions import read_questions
from mindpixel.files.votes import read_votes
from mindpixel.files.writing import FORMATS, write_table

FORMULAS = ["=1+1 is 2?", "+1 is positive?", "-1 is negative?", "@ is a sign?", "-' is a dash?"]
AWKWARD = [
    *FORMULAS,
    *("'Tis true?", "'=1 is text?", "''=1 is text?", "' =1 is text?", "'+' means plus?", "''+' is odd?"),
    *('"Quoted"', "#N/A", "# is a hash", "_x0041_x0042_ is code?", "Is it wet?;yes", "123", "TRUE"),
    *("水是湿的吗？", "هل الماء سائل؟", "क्या पानी गीला है?"),
]


class Pipe(io.RawIOBase):
    """Can be written, and neither read nor sought."""

    def __init__(self):
        self.content = b""

    def writable(self):
        return True

    def write(self, data):
        self.content += bytes(data)
        return len(data)


def write_to_bytes(rows, columns, format):
    pipe = Pipe()
    assert write_table(iter(rows), columns=columns, format=format, stream=pipe) == len(rows)
    assert not pipe.closed
    return pipe.content


def clean_or_none(text):
    try:
        return clean_question(text)
    except Refusal:
        return None


def test_csv():
    content = write_to_bytes([["Café, no?", -1, 0.5, True, None, float("nan")]], list("abcdef"), "csv")
    assert content == '\ufeffa,b,c,d,e,f\r\n"Café, no?",-1,0.5,true,,\r\n'.encode()


def test_jsonl_is_exact_and_one_line_a_row():
    content = write_to_bytes([["=1+1 是\u2028 2?", -1, True, float("inf")]], list("abcd"), "jsonl")
    [line] = content.decode().splitlines()
    assert json.loads(line) == {"a": "=1+1 是\u2028 2?", "b": -1, "c": True, "d": None}


def test_formulas_are_inert():
    rows = [[text, 1] for text in FORMULAS]
    lines = write_to_bytes(rows, ["question", "id"], "csv").decode().splitlines()[1:]
    assert lines[0] == "'=1+1 is 2?,1"
    assert all(line.startswith("'") for line in lines)
    sheet = openpyxl.load_workbook(io.BytesIO(write_to_bytes(rows, ["question", "id"], "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(text, "s") for text in FORMULAS]


def test_xlsx_survives_control_characters_and_long_numbers(file):
    path = file(write_to_bytes([[2**60, "a\x01b", "no"]], ["item", "voter", "answer"], "xlsx"))
    assert [(vote.item, vote.voter) for vote in read_votes(path)] == [(str(2**60), "ab")]


def test_xlsx_continues_on_further_sheets(file, monkeypatch):
    monkeypatch.setattr(writing, "MAX_SHEET_ROWS", 3)
    content = write_to_bytes([[n, "ann", "yes"] for n in range(6)], ["item", "voter", "answer"], "xlsx")
    assert [sheet.max_row for sheet in openpyxl.load_workbook(io.BytesIO(content))] == [3, 3, 3]
    assert [vote.item for vote in read_votes(file(content))] == list("012345")


def test_an_unknown_format_is_refused():
    with pytest.raises(Refusal, match="csv, jsonl, xlsx"):
        write_to_bytes([], ["a"], "xls")


@pytest.mark.parametrize("format", FORMATS)
def test_a_single_column_imports_back(file, format):
    path = file(write_to_bytes([[text] for text in AWKWARD], ["question"], format))
    assert [row.text for row in read_questions(path)] == AWKWARD


TEXTS = (st.text(min_size=3, max_size=30) | st.text("'\"=+-@ ,;|a1\\", min_size=3, max_size=8)).map(
    clean_or_none
)


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(rows=st.lists(st.tuples(TEXTS.filter(bool), st.none() | st.booleans()), min_size=1, max_size=8))
@example(rows=[(text, True) for text in AWKWARD])
def test_every_text_imports_back_unchanged(file, format, rows):
    path = file(write_to_bytes(rows, ["question", "answer"], format))
    assert [(row.text, row.answer) for row in read_questions(path)] == rows
