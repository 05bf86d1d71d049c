"""A battery can hold all of a release, balanced or not, at a bounded cost."""

import itertools
import json
import time

import pytest
from django.conf import settings
from django.urls import reverse

from mindpixel.core.batteries import MAX_SIZE, MAX_WHOLE_SIZE, Mindpixel
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Conflict, Refusal
from mindpixel.machines.base import Prediction
from mindpixel.machines.site import RemoteSite
from mindpixel.mist.actions import drawing, entries, machines
from mindpixel.mist.models import Battery, Entry
from mindpixel.mist.queries.leaderboard import list_pooled_runs
from mindpixel.people.actions import rate_limits
from tests.support import make

pytestmark = pytest.mark.django_db

POLISH = [Mindpixel(f"Czy {n} to liczba?", True, "numbers", "pl", "voted") for n in range(2)]


def post(client, path, body):
    return client.post(f"/api/v1/{path}", body, content_type="application/json")


def test_it_holds_every_item_in_the_order_of_its_seed():
    release = make.release(yes=20, no=5)
    first, again, other = (make.draw(release="set-1", whole=True, seed=seed) for seed in (1, 1, 2))
    assert (first.size, first.checksum, first.whole, first.pairs) == (25, release.checksum, True, False)
    assert first.mindpixels == again.mindpixels != other.mindpixels
    assert first.mindpixels != sorted(first.mindpixels)


@pytest.mark.parametrize(
    ("fields", "size", "language"),
    [
        ({}, 9, "mul"),
        ({"language": "English"}, 7, "en"),
        ({"language": "pl"}, 2, "pl"),
        ({"topic": "numbers"}, 2, "pl"),
        ({"pairs": True}, 4, "en"),
    ],
)
def test_only_a_field_of_the_request_leaves_items_out(client, fields, size, language):
    make.release(yes=2, no=1, pairs=2, extra=POLISH)
    result = make.result(release="set-1", whole=True, **fields)
    assert (result.size, result.battery.language) == (size, language)
    assert client.get(f"/api/v1/results/{result.pk}").json()["language"] == language
    assert client.get(result.get_absolute_url()).status_code == 200
    assert make.draw(same_as=result.pk, language=language).size == size


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs a release"),
        ({"release": "starter-1", "size": 4407}, "leave out size"),
        ({"release": "starter-1", "topic": "unheard of"}, "has 0 for this request"),
        ({"release": "starter-1", "pairs": True}, "no pairs"),
        ({"pool": "sealed"}, "A sealed battery takes no"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(fields, message):
    with pytest.raises(Refusal, match=message):
        make.draw(whole=True, **fields)


def test_false_is_the_same_as_not_given(client):
    make.pool(25, 25, sealed=True)
    unset = {"whole": False, "pairs": False}
    assert BatteryRequest(**unset).as_json() == {}
    assert make.draw(pool="sealed", person=make.account(), **unset).sealed
    original = make.result(release="pairs-1", whole=True)
    assert post(client, "batteries", {"same_as": original.pk, **unset}).json()["size"] == 630


def test_a_repeat_keeps_the_whole_release_less_what_was_redacted():
    release = make.release(yes=6, no=1)
    original = make.result(release="set-1", whole=True)
    assert make.draw(same_as=original.pk, whole=True).checksum == release.checksum
    with pytest.raises(Refusal, match="leave out pairs"):
        make.draw(same_as=original.pk, pairs=True)
    make.redact("Is item 0 real?")
    repeats = [
        make.draw(same_as=original.pk),
        drawing.draw_retrial(battery=Battery.objects.get(pk=original.battery_id)),
        make.draw(release="set-1", whole=True),
    ]
    assert {(repeat.size, repeat.whole, repeat.departs_from_seed) for repeat in repeats} == {(6, True, True)}


@pytest.mark.parametrize("link", ["{}", "https://example.org/results/{}/", " /results/{}/?missed=2#top "])
def test_same_as_takes_a_link(client, link):
    original = make.result(release="starter-1", size=4)
    assert post(client, "batteries", {"same_as": link.format(original.pk)}).json()["size"] == 4
    assert "--site" in post(client, "batteries", {"same_as": link.format("unknown")}).json()["detail"]


def test_always_saying_yes_gains_nothing_on_the_leaderboard_or_for_people():
    make.release(yes=300, no=1)
    machine, _ = machines.register_machine(owner=make.account(), name="Yes", version="1")
    result = make.result(lambda _: True, release="set-1", whole=True, machine=machine)
    make.result(lambda _: True, same_as=result.pk, machine=machine)
    entries.rebuild_entries()
    assert not Entry.objects.exists()
    assert not list_pooled_runs(machine)
    make.release("short", yes=20, no=1)
    assert not make.result(release="short", whole=True, person=make.guest(), by_hand=True).in_baseline


def test_nobody_starts_a_large_release_by_hand(client):
    make.release(yes=MAX_SIZE, no=1)
    result = make.result(release="set-1", whole=True)
    with pytest.raises(Conflict, match="1,001 questions, which is too many to answer by hand"):
        make.draw(same_as=result.pk, person=make.guest(), by_hand=True)
    assert client.post(reverse("same-test", args=[result.pk])).status_code == 409


def test_every_way_to_draw_it_costs_its_size_and_a_refusal_spares_the_rest(client, monkeypatch):
    monkeypatch.setattr(rate_limits, "ITEMS", rate_limits.ITEMS._replace(per_address=3500))
    make.release(yes=900, no=100)
    original = make.result(release="set-1", whole=True)
    requests = [
        ("batteries", {"release": "set-1", "whole": True}),
        ("batteries", {"same_as": original.pk}),
        (f"batteries/{original.battery_id}/retrials", {}),
    ]
    assert [post(client, *request).status_code for request in requests * 2] == [201] * 3 + [429] * 3
    assert post(client, "batteries", {"release": "set-1"}).status_code == 201


def test_reading_a_large_result_is_metered(client, monkeypatch):
    make.release(yes=MAX_SIZE, no=1)
    large, small = make.result(release="set-1", whole=True), make.result(release="set-1", size=2)
    monkeypatch.setattr(time, "thread_time", itertools.count(step=rate_limits.WORK.per_address).__next__)
    assert client.get(f"/api/v1/results/{large.pk}").status_code == 200
    for result, status in ((large, 429), (small, 200)):
        paths = (
            f"results/{result.pk}",
            f"batteries/{result.battery_id}",
            f"results/{result.pk}/versus/{result.pk}",
        )
        assert {client.get(f"/api/v1/{path}").status_code for path in paths} == {status}


def test_the_largest_battery_fits_the_api_and_a_larger_release_is_refused(client, monkeypatch):
    make.release(yes=MAX_WHOLE_SIZE - 1, no=1, extra=POLISH)
    refused = post(client, "batteries", {"release": "set-1", "whole": True}).json()
    assert (refused["code"], "has 20,002" in refused["detail"]) == ("release_too_large", True)
    battery = post(client, "batteries", {"release": "set-1", "whole": True, "language": "en"}).json()

    def send(method, path, expected_fields, body):
        content = json.dumps(body)
        assert len(content) < settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        return post(client, "/".join(path), content).json()

    site = RemoteSite("http://testserver", key="", notify=print)
    monkeypatch.setattr(site, "_request", send)
    longest = Prediction("Hard to say. " * 10, 1.2345678901234567e-100)
    result = site.grade_battery(battery["id"], {item["id"]: longest for item in battery["items"]}, {})
    site.close()
    assert result["size"] == result["unreadable"] == MAX_WHOLE_SIZE
    assert result["items"][-1]["probability"] == longest.probability
