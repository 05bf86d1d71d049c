"""Whose drafts a page tells the browser to keep. The script itself is tested in `tests/live/`."""

import re

import pytest

from tests.support import make

pytestmark = pytest.mark.django_db


def owner(client, path="/about/"):
    return re.search(r'data-owner="(\w+)"', client.get(path).text)[1]


def test_drafts_stay_with_a_visitor_who_becomes_a_guest_and_then_signs_up(client):
    first = owner(client, "/interview/")
    client.post("/interview/", {"form": "short"})
    assert owner(client) == first
    client.post("/account/sign-up/", {"name": "ada", "password": make.PASSWORD})
    assert owner(client) == first
    client.post("/account/sign-out/")
    assert owner(client) != first


@pytest.mark.parametrize("path", ["/vote/next-person/", "/account/delete/", "/account/sign-in/"])
def test_the_owner_changes_with_the_person(client, path):
    make.account("ada")
    client.post("/interview/", {"form": "short"})
    first = owner(client)
    assert client.post(path, {"username": "ada", "password": make.PASSWORD}).status_code == 302
    assert owner(client) != first
