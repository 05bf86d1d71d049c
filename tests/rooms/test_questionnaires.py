import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from mindpixel.cli.main import main
from mindpixel.core.errors import Refusal
from mindpixel.rooms.actions import answering, creating, managing, seating
from mindpixel.rooms.models import Room
from mindpixel.rooms.queries.reports.class_test import build_class_test_report
from mindpixel.rooms.queries.reports.study import build_study_report
from tests.support import make, rooms
from tests.support.pages import words

pytestmark = pytest.mark.django_db

FILE = "Question;Answer\r\nIs café hot?;Y\r\nIs ice hot?;N\r\nIs fire hot?;Y\r\nis ice  hot;no\r\n"


def fill(seat, answer, comment=lambda item: ""):
    for position, index in enumerate(seat.order, 1):
        item = seat.room.mindpixels[index]
        answering.answer_item(seat=seat, position=position, answer=answer(item), comment=comment(item))


def upload(client, content, activity="mist"):
    form = {"title": "Quiz", "consent": "OK?", "file": SimpleUploadedFile("q.csv", content)}
    return client.post(f"/rooms/new/{activity}/", form, follow=True)


def test_a_test_from_a_file_is_balanced_and_says_so_while_a_study_keeps_all(client):
    assert "uses 2 of your questions" in upload(client, FILE.encode("cp1252")).text
    upload(client, FILE.encode("utf-16"), "study")
    test, study = ({item.text for item in room.mindpixels} for room in Room.objects.order_by("pk"))
    assert test == {"Is café hot?", "Is ice hot?"}
    assert study == test | {"Is fire hot?"}


def bomb():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 6_000_000)
    return stream.getvalue()


BAD_FILES = {
    "Line 3: The question needs an answer": b"question,answer\nIs it?,yes\nWas it?,\n",
    "Line 3: An earlier line": b"question,answer\nIs it?,yes\nIs it?,no\n",
    "and as many whose answer is no": b"question,answer\nIs it?,yes\nWas it?,yes\n",
    "at most 200 questions": b"question,answer\n" + b"".join(b"Is %d odd?,yes\n" % n for n in range(201)),
    "more than 2,000 rows": b"question,answer\n" + b"Is it?,yes\nWas it?,no\n" * 1001,
    "Unpack it": gzip.compress(FILE.encode()),
    "unpacks to far more": bomb(),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(client, cause):
    page = upload(client, BAD_FILES[cause])
    assert cause in page.text
    assert 'value="Quiz"' in page.text
    assert not Room.objects.exists()


def test_the_class_test_from_joining_to_the_reveal():
    host = rooms.phone()
    room = creating.create_test(host=host.person, title="Tuesday", items=rooms.ITEMS)
    *seats, slow = rooms.join(room, 6)
    assert len({tuple(seat.order) for seat in seats}) > 1
    assert all(sorted(seat.order) == list(range(10)) for seat in seats)
    for place, seat in enumerate(seats):
        fill(seat, lambda item, wrong=place < 2: item.answer != (wrong and item.text == "Is 0 even?"))
    for _ in range(2):
        answering.answer_item(seat=slow, position=1, answer=None)
    report = f"/rooms/{room.code}/report/"
    assert seats[0].phone.get(report).status_code == 403
    assert "even?" not in host.get(f"/rooms/{room.code}/host/").text

    managing.reveal_results(host=host.person, code=room.code)
    answering.answer_item(seat=slow, position=2, answer=True)
    slow.refresh_from_db()
    assert len(slow.answers) == 1
    results = build_class_test_report(room)
    assert (results.people.n, results.people.mean, results.unfinished) == (5, pytest.approx(0.96), 1)
    assert results.agreement.figures.fleiss_kappa.value == pytest.approx((0.94 - 0.5032) / (1 - 0.5032))
    assert [(split.item.text, split.yes, split.no) for split in results.split_questions] == [
        ("Is 0 even?", 3, 2)
    ]
    page = words(seats[0].phone.get(report))
    assert "You 90%" in page
    assert "Always yes 50% (5 of 10" in page
    assert "Student 2" not in page


@pytest.fixture
def study():
    host = rooms.phone()
    room = creating.create_study(
        host=host.person, title="S", items=rooms.ITEMS, consent="OK?", asks_background=True
    )
    room.phone, room.subjects = host, rooms.join(room, 8)
    raters = [seat for seat in room.subjects if seat.role == "rater"]
    for seat, rating in zip(raters, (1, 1, 2, 3), strict=True):
        fill(
            seat,
            lambda item, rating=rating: 5 if item.text == "Is 0 even?" else rating,
            lambda item: "=1+1 <b>hm</b>" if item.text == "Is 0 even?" else "",
        )
    for seat in room.subjects:
        if seat.role == "answerer":
            fill(seat, lambda item: item.answer)
        answering.answer_background(seat=seat, answers={"age": "18 to 24", "gender": "not offered"})
    return room


def test_the_study_shows_how_the_scale_alone_lowers_agreement(study):
    answered, five_points, agree_or_not, implied = (row.figures for row in build_study_report(study).recounts)
    assert (answered.fleiss_kappa.value, agree_or_not.fleiss_kappa.value, implied.raw) == (1, 1, 1)
    # Nine items split 2, 1, 1, where one pair of six agrees. The shares are .45, .225, .225 and .1.
    assert five_points.raw == pytest.approx(0.25)
    assert five_points.fleiss_kappa.value == pytest.approx((0.25 - 0.31375) / (1 - 0.31375))
    page = study.phone.get(f"/rooms/{study.code}/report/")
    assert "&lt;b&gt;hm" in page.text
    assert "18 to 24 4 4" in words(page)
    assert "Answering 4 1.00" in words(page)
    assert "0.79" in page.text
    assert "0.05" in page.text


def test_a_subject_must_consent_keeps_to_one_arm_and_can_withdraw(study):
    with pytest.raises(Refusal, match="only if you agree"):
        seating.join_room(person=make.guest(), code=study.code)
    rater = next(seat for seat in study.subjects if seat.role == "rater")
    with pytest.raises(Refusal, match="not an answer"):
        answering.answer_item(seat=rater, position=1, answer=True)
    rater.phone.post(f"/rooms/{study.code}/seat/withdraw/")
    again = seating.join_room(person=rater.person, code=study.code, consents=True)
    assert (again.pk, again.removed, again.answers, again.survey) == (rater.pk, True, [], None)
    assert build_study_report(study).arms[0].subjects == 3


def test_downloads_agree_and_keep_text_as_text(study):
    def download(name):
        return b"".join(study.phone.get(f"/rooms/{study.code}/report/{name}").streaming_content)

    lines = [json.loads(line) for line in download("ratings.jsonl").splitlines()]
    table = list(csv.DictReader(io.StringIO(download("ratings.csv").decode("utf-8-sig"))))
    sheet = openpyxl.load_workbook(io.BytesIO(download("ratings.xlsx"))).active
    assert len(lines) == len(table) == sheet.max_row - 1 == 40
    assert {line["comment"] for line in lines} == {"", "=1+1 <b>hm</b>"}
    assert {row["comment"] for row in table} == {"", "'=1+1 <b>hm</b>"}
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    assert json.loads(download("subjects.jsonl").splitlines()[0])["age"] == "18 to 24"
    assert study.phone.get(f"/rooms/{study.code}/report/verdicts.csv").status_code == 404


def test_the_agreement_command_gives_each_arms_kappa_from_its_download(study, tmp_path, capsys):
    for arm, name in zip(build_study_report(study).arms, ("ratings.xlsx", "answers.csv"), strict=True):
        (tmp_path / name).write_bytes(study.phone.get(f"/rooms/{study.code}/report/{name}").getvalue())
        main(["agreement", str(tmp_path / name), "--json"])
        assert json.loads(capsys.readouterr().out)["fleiss_kappa"]["value"] == pytest.approx(
            arm.figures.fleiss_kappa.value
        )
