import json
from datetime import UTC, datetime

import pytest

from mindpixel.core.errors import BadFile
from mindpixel.files.rows import Rejected
from mindpixel.files.votes import KnownAnswerRow, VoteRow, read_known_answers, read_votes


@pytest.mark.parametrize(
    "content",
    [
        "item,voter,answer\n1,ann,yes\n2,bob,no\n",
        ",task,worker,label\n0,1.0,ann,1\n1,2.0,bob,0\n",
        "Pilot study\n\nWorker ID;Vote;Item ID;id\nann;Y;1;77\nbob;N;2;78\n",
        "id\trater\tresponse\n1\tann\tTRUE\n 2 \tbob\tFALSE\n",
        "question,worker,answer\n1,ann,1\n2,bob,0\n",
        json.dumps(
            [{"task": 1.0, "worker": "ann", "label": 1}, {"label": False, "task": 2, "worker": "bob"}]
        ),
    ],
)
def test_layouts(file, content):
    votes = [
        (vote.item, vote.text, vote.voter, vote.answer, vote.counted) for vote in read_votes(file(content))
    ]
    assert votes == [("1", "", "ann", "yes", True), ("2", "", "bob", "no", True)]


def test_our_export(file):
    text = "question_id,question,voter,answer,counted,created_at\n7,Is  water wet?,p1,unsure,false,"
    assert list(read_votes(file(text + "2024-03-01T12:00:00+02:00"))) == [
        VoteRow(2, "7", "Is water wet?", "p1", "unsure", False, datetime(2024, 3, 1, 10, tzinfo=UTC))
    ]


def test_with_only_a_text_the_text_is_the_item(file):
    [vote] = read_votes(file("id,text,voter,answer\n1,Is  water wet?,ann,yes"))
    [known] = read_known_answers(file("question,answer\nIs water  wet?,yes"))
    assert vote.item == vote.text == known.item == "Is water wet?"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-01 10:00", datetime(2024, 3, 1, 10, tzinfo=UTC)),
        ("01/03/2024", None),
        ("1709287200", None),
        ("2024-13-01", None),
        ("0001-01-01T00:00+05:00", None),
    ],
)
def test_only_iso_times_are_read(file, cell, expected):
    [vote] = read_votes(file(f"item,voter,answer,created_at\n1,ann,yes,{cell}"))
    assert vote.created_at == expected


def test_bad_rows(file):
    text = "item,voter,answer,counted\n,a,yes\n1,,yes\n1,a,\n1,a,cat\n1,a,no,perhaps\n1,a,no\n"
    assert list(read_votes(file(text))) == [
        Rejected(2, "The row has no item."),
        Rejected(3, "The row has no voter."),
        Rejected(4, "The row has no answer."),
        Rejected(5, "The answer 'cat' is not yes, no or unsure."),
        Rejected(6, "The counted value 'perhaps' is neither yes nor no."),
        VoteRow(7, "1", "", "a", "no", True, None),
    ]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("0 1 1.0 2 5.0", "0 1 1 2 5"),
        ("Cat cat dog", "cat cat dog"),
        ("A F N", "a f n"),
        ("Y 1 yes N cat", "yes yes yes no cat"),
    ],
)
def test_any_label_keeps_categories_apart(file, labels, expected):
    path = file("item,voter,answer\n" + "".join(f"1,ann,{label}\n" for label in labels.split()))
    assert [vote.answer for vote in read_votes(path, any_label=True)] == expected.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Votes\nitem;answer\n1;yes", r"no voter column \(found: 'item', 'answer'\).*item,voter,answer"),
        ("1,2,yes\n1,3,no", "no item or voter or answer column"),
        ("item,worker,rater,answer\n1,2,3,yes", "'worker' and 'rater' could both be the voter"),
    ],
)
def test_columns_are_never_guessed(file, content, message):
    with pytest.raises(BadFile, match=message):
        list(read_votes(file(content)))


def test_known_answers(file):
    assert list(read_known_answers(file("task,true_label\n1,1\n2,no\n3,unsure\n4,"))) == [
        KnownAnswerRow(2, "1", True),
        KnownAnswerRow(3, "2", False),
        Rejected(4, "The answer 'unsure' is neither yes nor no."),
        Rejected(5, "The row has no answer."),
    ]
