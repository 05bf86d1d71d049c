import io
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindpixel.core.errors import BadFile
from mindpixel.files.questions import read_questions
from mindpixel.files.rows import Rejected
from mindpixel.files.votes import VoteRow, read_votes

TABLE = [["question", "answer"], ["Is water wet?", True]]
SHEET = "xl/worksheets/sheet1.xml"


def edit_workbook(content, change, part=SHEET):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return stream.getvalue()


def test_numbers_booleans_and_dates(file, workbook):
    rows = [["Pilot"], [], [None, "item", "voter", "answer", "created_at"]]
    rows += [[None, 3, 7, True, datetime(2024, 3, 1, 10)], [None, 4.5, "007", 0]]
    content = edit_workbook(workbook(Votes=rows), lambda xml: xml.replace(b"<v>3</v>", b"<v>3.0</v>"))
    assert list(read_votes(file(content))) == [
        VoteRow(4, "3", "", "7", "yes", True, datetime(2024, 3, 1, 10, tzinfo=UTC)),
        VoteRow(5, "4.5", "", "007", "no", True, None),
    ]


def test_a_cell_shown_as_a_percentage_and_a_wrongly_stated_size(file):
    book = openpyxl.Workbook()
    book.active.append(["question", "% yes"])
    book.active.append(["Is water wet?", 0.8])
    book.active["B2"].number_format = "0%"
    book.save(stream := io.BytesIO())
    content = edit_workbook(stream.getvalue(), lambda xml: xml.replace(b"A1:B2", b"A1:A1"))
    assert [row.answer for row in read_questions(file(content))] == [True]


def test_a_single_column_with_no_header(file, workbook):
    rows = read_questions(
        file(workbook(List=[[None, "If it rains, is it wet?"], [], [None, "Snow is white"]]))
    )
    assert [(row.line, row.text) for row in rows] == [(1, "If it rains, is it wet?"), (3, "Snow is white")]


def test_sheets_with_the_same_columns_are_all_read_and_notes_are_not(file, workbook):
    content = workbook(Notes=[["Made on Monday"]], One=TABLE, Two=[*TABLE, [None, "no"]])
    first, second, bad = read_questions(file(content))
    assert first.text == second.text == "Is water wet?"
    assert bad == Rejected(3, "Sheet 'Two': The row has no question.")


def test_refusals(file, workbook):
    good = workbook(One=TABLE)
    with zipfile.ZipFile(plain_zip := io.BytesIO(), "w") as archive:
        archive.writestr("questions.csv", "question")
    entity = b'<!DOCTYPE worksheet [<!ENTITY a "text">]><worksheet'
    for message, content in {
        "'One' and 'Two' hold different tables": workbook(One=TABLE, Two=[["id", "question"]]),
        "workbook is empty": workbook(One=[]),
        "found: 'name', 'age'": workbook(One=[["name", "age"], ["Ann", 31]]),
        "not an xlsx workbook": plain_zip.getvalue(),
        "cut short": good[:-100],
        "damaged": edit_workbook(good, lambda xml: xml.replace(b"<worksheet", entity)),
        "200 times": edit_workbook(good, lambda xml: xml + b" " * 11_000_000),
        "more than 1,048,576 rows": edit_workbook(
            good, lambda xml: xml.replace(b'row r="2"', b'row r="999999999"')
        ),
    }.items():
        with pytest.raises(BadFile, match=message):
            list(read_questions(file(content)))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.sampled_from([SHEET, "xl/workbook.xml", "xl/styles.xml"]), st.integers(0, 700), st.binary(max_size=3)
)
def test_damage_raises_nothing_but_bad_file(file, workbook, part, index, junk):
    content = edit_workbook(workbook(One=TABLE), lambda xml: xml[:index] + junk + xml[index + 1 :], part)
    with suppress(BadFile):
        list(read_questions(file(content)))
