"""Several people take turns at one browser, and each can come back."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from mindpixel.people.models import EarlierGuest
from mindpixel.rooms.models import Room
from tests.support import make
from tests.support.browsers import Browser
from tests.support.pages import words

pytestmark = pytest.mark.django_db

LIST = "/account/earlier-people/"


def write(client, text):
    client.post("/contribute/", {"text": text, "answer": "yes"})


def come_back(client, number):
    return client.post(LIST, {"number": number}, follow=True)


def test_every_earlier_person_can_come_back_to_their_questions(client):
    texts = ["Is rain wet?", "Is snow cold?", "Is fire hot?"]
    for number, text in enumerate(texts, 2):
        write(client, text)
        assert f"person {number} on this browser" in words(client.post("/vote/next-person/", follow=True))
    write(client, "Is ice hard?")
    assert "Person 2 Wrote “ Is snow cold? ”" in words(client.get(LIST))
    for number, text in ((2, texts[1]), (1, texts[0]), (4, "Is ice hard?"), (3, texts[2])):
        page = words(come_back(client, number))
        assert [other for other in (*texts, "Is ice hard?") if other in page] == [text]


def test_a_class_of_78_and_its_host_share_one_laptop(client):
    make.pool()
    client.post("/rooms/new/mist/", {"title": "Quiz"})
    room, costs = Room.objects.get(), []
    for student in range(1, 79):
        client.post("/vote/next-person/", {"room": room.code})
        client.post(room.get_absolute_url(), {"name": f"Student {student}"})
        if student in (2, 78):
            with CaptureQueriesContext(connection) as queries:
                page = words(client.get(LIST))
            costs.append(len(queries))
    assert costs[0] == costs[1]
    assert "Person 1 Hosts Quiz" in page
    assert "Person 41: Student 40 Joined Quiz" in page
    assert sum(len(cookie.value) for name, cookie in client.cookies.items() if name != "messages") < 200
    assert come_back(client, 41).context["seat"].name == "Student 40"
    assert come_back(client, 1).redirect_chain == [(f"/rooms/{room.code}/host/", 302)]
    assert come_back(client, 79).context["seat"].name == "Student 78"


def test_the_cookie_of_version_0_1_still_leads_to_the_first_person(client):
    first = Client()
    write(first, "Is rain wet?")
    write(client, "Is snow cold?")
    client.cookies["mindpixel_first"] = first.cookies["mindpixel_guest"].value
    assert "Is rain wet?" in client.post("/vote/first-person/", follow=True).text
    assert "Is snow cold?" in come_back(client, 2).text


@pytest.mark.parametrize("earlier_people", [0, 1])
def test_a_second_tap_loses_nobody(earlier_people):
    browser = Browser()
    for number in range(earlier_people + 1):
        browser.post("/contribute/", browser.fill("/contribute/", text=f"Is {number} small?", answer="yes"))
        form = browser.fill("/me/")
        browser.post_and_lose_response("/vote/next-person/", form)
        browser.post("/vote/next-person/", form)
        browser.post("/vote/next-person/", form)
    assert browser.get(LIST).text.count("Come back as") == earlier_people + 1


def test_a_guest_is_kept_when_someone_signed_in_passes_the_browser_on(client):
    write(client, "Is rain wet?")
    client.force_login(make.account())
    assert "Signs you out" in client.get("/me/").text
    client.post("/vote/next-person/")
    assert "Is rain wet?" in come_back(client, 1).text


def test_people_who_signed_up_or_were_deleted_leave_the_list_and_the_others_stay(client):
    for text in ("Is rain wet?", "Is snow cold?", "Is fire hot?"):
        write(client, text)
        client.post("/vote/next-person/")
    come_back(client, 1)
    client.post("/account/delete/")
    come_back(client, 2)
    client.post("/account/sign-up/", {"name": "ada", "password": make.PASSWORD})
    assert client.get(LIST).text.count("Come back as") == 1
    assert [come_back(client, number).status_code for number in (1, 2, "x", 3)] == [404, 404, 400, 200]


def test_the_list_is_only_for_its_browser_and_quotes_no_hidden_question(client):
    for text in ("Is rain wet?", "Is www.example.com held?"):
        write(client, text)
        token = client.cookies["mindpixel_guest"].value
        client.post("/vote/next-person/")
    assert "example.com" not in client.get(LIST).text
    assert token.encode() not in bytes(EarlierGuest.objects.get().token)
    assert "Nobody is waiting" in Client().get(LIST).text
    assert come_back(Client(), 2).status_code == 404
