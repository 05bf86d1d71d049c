import re

import pytest
from django.test import Client

from mindpixel.people.models import Person
from tests.support import make
from tests.support.pages import cast, words

pytestmark = pytest.mark.django_db


def sign_up(client, name="Ada"):
    page = client.post("/account/sign-up/", {"name": name, "password": make.PASSWORD})
    return re.search(r'id="secret">(.*?)<', page.text)[1]


def sign_in(client, password=make.PASSWORD):
    return client.post("/account/sign-in/", {"username": "ADA", "password": password}).status_code == 302


def test_a_guest_who_signs_up_keeps_everything_and_their_old_cookie_opens_nothing(client):
    client.post("/contribute/", {"text": "Is rain wet?", "answer": "yes"})
    old, elsewhere = Client(), Client()
    old.cookies["mindpixel_guest"] = client.cookies["mindpixel_guest"].value
    sign_up(client)
    assert sign_in(elsewhere)
    assert "Is rain wet?" in elsewhere.get("/me/").text
    old.post("/contribute/", {"text": "Is snow cold?", "answer": "yes"})
    assert "Is rain wet?" not in old.get("/me/").text
    assert "Is snow cold?" in old.get("/me/").text
    client.post("/account/sign-out/")
    assert "Is rain wet?" not in client.get("/me/").text


def test_signing_in_merges_no_votes(client):
    make.pool()
    account = make.account()
    cast(client)
    assert sign_in(client)
    assert not account.votes.exists()
    client.post("/account/sign-out/")
    assert "cast 1 vote" in words(client.get("/me/"))


def test_a_recovery_code_works_once_and_ends_other_sessions(client):
    code, other = sign_up(client), Client()
    form = {"name": "ada", "code": code.upper().replace("-", " "), "password": "another long phrase"}
    assert "do not match" in other.post("/account/recover/", {**form, "code": "wrong"}).text
    assert "Keep this recovery code" in other.post("/account/recover/", form).text
    assert "do not match" in Client().post("/account/recover/", form).text
    assert "You are a guest" in client.get("/me/").text
    assert not sign_in(Client())
    assert sign_in(Client(), "another long phrase")


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [("ADA", make.PASSWORD, "taken"), ("a b", make.PASSWORD, "no spaces"), ("bo", "short", "too short")],
)
def test_a_refused_sign_up_says_why(client, name, password, cause):
    make.account("ada")
    assert cause in client.post("/account/sign-up/", {"name": name, "password": password}).text
    assert Person.objects.count() == 1
