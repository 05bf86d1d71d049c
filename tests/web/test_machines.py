"""A machine's page, and the pages that show its key."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mindpixel.corpus.actions import moderating
from mindpixel.mist.actions import machines
from mindpixel.mist.models import Entry, Machine
from tests.support import make
from tests.support.pages import field, words


@pytest.fixture
def machine(db):
    return machines.register_machine(owner=make.account(), name="Bot", version="1")[0]


def test_the_leaderboard_leads_to_the_same_pooled_score_and_its_runs(client, machine):
    make.pool(120, 120, word="secret", sealed=True)
    first = make.result(lambda _: "yes", machine=machine, pool="sealed", size=200)
    with CaptureQueriesContext(connection) as with_one_run:
        client.get(machine.get_absolute_url())
    query_count = len(with_one_run)
    later = [make.result(machine=machine, pool="sealed", size=100) for _ in range(2)]
    with CaptureQueriesContext(connection) as with_three_runs:
        page = client.get(machine.get_absolute_url())
    assert len(with_three_runs) == query_count
    board, entry = client.get("/leaderboard/"), Entry.objects.get()
    assert f'href="{machine.get_absolute_url()}"' in board.text
    assert all(f"{entry.correct} of {entry.items}" in words(shown) for shown in (board, page))
    for run in (first, *later):
        assert run.get_absolute_url() in page.text
        assert run.battery_id not in page.text
    assert "secret" not in page.text
    assert machine.get_absolute_url() in client.get(first.get_absolute_url()).text


def test_a_machine_that_is_not_on_the_leaderboard_is_shown_only_to_its_owner(client, machine):
    path = machine.get_absolute_url()
    assert client.get(path).status_code == 404
    make.pool()
    make.result(machine=machine, size=4)
    assert "Needs 196 more" in words(client.get(path))
    moderating.ban_person(moderator=make.account("mod", operator=True), person_id=machine.owner_id)
    assert client.get(path).status_code == 404
    client.force_login(machine.owner)
    assert "4 of 4" in words(client.get(path))


def test_reloading_a_keys_page_shows_the_same_key(client, machine):
    client.force_login(machine.owner)
    for path in (f"/machines/{machine.pk}/key/", "/machines/"):
        token = field(client.get("/machines/"), "csrfmiddlewaretoken")
        form = {"csrfmiddlewaretoken": token, "name": "Bot", "version": "2"}
        first, again = client.post(path, form), client.post(path, form)
        assert first.text == again.text
        assert Machine.objects.latest("pk").key_hint in again.text
