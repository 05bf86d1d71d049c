"""Whoever was shown an answer casts no blind vote on it, and takes no closed-book test that holds it."""

import pytest
from django.test import Client

from mindpixel.corpus.models import Question, SeenQuestion, Vote
from mindpixel.mist.queries import people_scores
from mindpixel.people.models import Person
from mindpixel.web import shown_answers
from tests.support import make
from tests.support.pages import cast, shown_question, words
from tests.web.test_mist import finish, send, start

pytestmark = pytest.mark.django_db

KETTLE = "Is a boiling kettle hot?"


@pytest.fixture
def key():
    return make.pool(10, 10, public=True)


@pytest.mark.parametrize("has_a_row", [False, True])
@pytest.mark.parametrize(
    "path",
    [
        "/questions/",
        "/questions/?q=kettle",
        "/questions/{kettle}/",
        "/questions/{other}/",
        "/contribute/similar/?text=Is the boiling kettle hot",
        "/results/{result}/",
    ],
)
def test_a_question_shown_with_its_answer_is_not_dealt(client, path, has_a_row):
    make.imported({KETTLE: True, "Is ice hot?": False}, public=True)
    result = make.result(lambda _: "no", size=2)
    make.imported({"Is a boiling kettle very hot?": None}, public=True)
    kettle, other = Question.objects.filter(text__contains="kettle").order_by("pk")
    if has_a_row:
        client.post("/contribute/", {"text": "Do cows moo?", "answer": "yes"})
    people = Person.objects.count()
    assert KETTLE in words(client.get(path.format(kettle=kettle.pk, other=other.pk, result=result.pk)))
    assert Person.objects.count() == people
    while 'id="question"' in (page := client.get("/vote/")).text:
        assert shown_question(page) != KETTLE
        cast(client, page=page)
    assert Vote.objects.filter(question=other).exists()


def test_looking_up_the_dealt_question_in_another_tab_voids_a_first_vote(client, key):
    page = client.get("/vote/")
    client.get("/questions/")
    assert "not recorded" in words(cast(client, page=page))
    assert not Vote.objects.exists()


def test_a_full_or_damaged_cookie_is_saved_as_far_as_it_makes_sense(client, key, monkeypatch):
    monkeypatch.setattr(shown_answers, "MAX_IDS_IN_COOKIE", 10)
    client.cookies["mindpixel_shown"] = "zz.ffffffffffffffffffffffff..-1fffff"
    client.get("/questions/")
    assert SeenQuestion.objects.count() == 20
    assert not client.cookies["mindpixel_shown"].value


def test_staff_are_not_dealt_a_sealed_question_whose_answer_they_read(client):
    make.imported({KETTLE: True}, sealed=True)
    client.force_login(make.account(operator=True))
    assert "Yes, provisionally" in words(client.get(f"/questions/{Question.objects.get().pk}/"))
    assert "Nothing is waiting" in words(client.get("/vote/"))


def test_signing_in_does_not_forget_what_the_guest_met(client, key):
    make.account("ada")
    cast(client)
    client.post("/contribute/", {"text": "Do cows moo?", "answer": "yes"})
    client.get("/questions/")
    client.post("/account/sign-in/", {"username": "ada", "password": make.PASSWORD})
    page = words(client.get("/vote/"))
    assert "ada" in page
    assert "Nothing is waiting" in page


def test_the_next_person_starts_with_nothing_seen(client, key):
    client.get("/questions/")
    assert shown_question(client.post("/vote/next-person/", follow=True)) in key


def test_a_long_result_is_shown_and_remembered_a_page_at_a_time(client):
    make.pool(60, 60)
    result = make.result(lambda item: not item.answer, size=120)
    client.force_login(make.account())
    for page, remembered in ((1, 50), (1, 50), (3, 70)):
        text = words(client.get(result.get_absolute_url(), {"missed": page}))
        assert SeenQuestion.objects.count() == remembered
    assert "120 questions" in text
    assert text.count("expected yes") + text.count("expected no") == 20


def test_repeats_of_a_result_are_not_in_the_line_for_people(key):
    path = make.result(size=20).get_absolute_url()
    for _ in range(6):
        browser = Client()
        page = finish(browser, browser.post(path + "same/", follow=True), key)
    assert "(0 so far)" in words(page)


@pytest.mark.parametrize(
    ("before", "during", "closed_book"),
    [
        (lambda client: None, lambda client: None, True),
        (start, lambda client: None, True),
        (lambda client: send(client, start(client), "yes"), lambda client: None, True),
        (lambda client: client.get("/questions/"), lambda client: None, False),
        (cast, lambda client: None, False),
        (lambda client: None, lambda client: client.get("/questions/"), False),
    ],
    ids=["nothing", "drew", "abandoned", "browsed", "voted", "looked up"],
)
def test_only_a_closed_book_test_is_in_the_line_for_people(client, key, before, during, closed_book):
    before(client)
    page = send(client, send(client, start(client), "yes"), "back")
    during(client)
    finish(client, page, key)
    assert people_scores.get_people_scores().n == closed_book


def test_a_mostly_skipped_test_is_left_out_and_equal_scores_still_have_an_interval(client, key):
    page = start(client)
    for position in range(20):
        page = send(client, page, "skip" if position < 11 else "yes")
    assert "This test of yours is left out" in words(page)
    for _ in range(5):
        make.result(size=20, person=make.guest(), by_hand=True)
    page = words(client.get("/statistics/"))
    assert "100% on their first test in English (95% interval 96% to 100%, N = 5)" in page
