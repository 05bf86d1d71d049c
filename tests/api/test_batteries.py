import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from mindpixel.core.errors import Conflict
from mindpixel.mist.actions import grading
from mindpixel.mist.models import Result
from mindpixel.mist.queries import batteries
from tests.support import make


@pytest.fixture
def key(db):
    return make.pool(30, 30)


def answers(battery, answer):
    return {"answers": [{"id": item["id"], "answer": answer(item["text"])} for item in battery["items"]]}


def take(api, answer, **request):
    battery = api("batteries", request, status=201)
    return battery, api(f"batteries/{battery['id']}/answers", answers(battery, answer), status=200)


def test_a_battery_holds_positions_and_texts_only(api, key):
    battery = api("batteries/", "", status=201)
    assert set(battery) == {"id", "pool", "size", "expires_at", "items"}
    assert [item["id"] for item in battery["items"]] == list(range(1, 51))
    assert {tuple(item) for item in battery["items"]} == {("id", "text")}
    assert api(f"batteries/{battery['id']}") == battery


def test_knowing_the_key_scores_all_and_always_yes_exactly_half(api, key):
    battery, result = take(api, key.get, size=20)
    assert (result["score"], result["interval"][1], result["above_chance"]) == (1, 1, True)
    assert battery["id"] not in json.dumps(result)
    assert api(f"results/{result['id']}/") == result == api(f"batteries/{battery['id']}")["result"]
    assert result["url"] == f"http://testserver/results/{result['id']}/"
    _, result = take(api, lambda _: "**Yes.**", size=20)
    assert (result["score"], result["yes_rate"], result["above_chance"]) == (0.5, 1, False)


def test_skipped_and_unreadable_are_counted_apart_from_wrong(api, key):
    battery = api("batteries", {"size": 4})
    right, wrong = (key[item["text"]] for item in battery["items"][:2])
    given = iter([right, not wrong, None, "No idea"])
    body = {**answers(battery, lambda _: next(given)), "run": {"model": "m"}}
    result = api(f"batteries/{battery['id']}/answers", body)
    assert [result[name] for name in ("correct", "wrong", "unanswered", "unreadable")] == [1, 1, 1, 1]
    assert [item["answer"] for item in result["items"][2:]] == [None, None]
    assert set(result["items"][0]) == {
        "id",
        "question_id",
        "text",
        "answer",
        "expected",
        "provisional",
        "topic",
        "probability",
        "pair",
    }
    assert (result["run"], result["provisional_share"], result["seed"]) == ({"model": "m"}, 1, None)


def test_a_battery_is_graded_once(api, key):
    battery, result = take(api, lambda _: "yes", size=4)
    path = f"batteries/{battery['id']}/answers"
    assert api(path, answers(battery, lambda _: True)) == result
    assert api(path, answers(battery, lambda _: "no"), status=409)["code"] == "already_graded"


def test_answers_that_an_older_reader_graded_can_be_sent_again(api, key):
    battery, _ = take(api, lambda _: "maybe", size=4)
    Result.objects.update(reader_version="1")
    path = f"batteries/{battery['id']}/answers"
    result = api(path, answers(battery, lambda _: "Evet"))
    assert (result["reader_version"], result["correct"]) == ("1", 0)
    assert api(path, answers(battery, lambda _: "yes"), status=409)["code"] == "already_graded"


@pytest.mark.parametrize(("ids", "code"), [([1], "missing"), ([1, 2, 3], "unknown"), ([1, 2, 2], "repeated")])
def test_wrong_ids_leave_the_battery_open(api, key, ids, code):
    battery = api("batteries", {"size": 2})
    path = f"batteries/{battery['id']}/answers"
    assert (
        api(path, {"answers": [{"id": n, "answer": "yes"} for n in ids]}, status=400)["code"]
        == f"{code}_item"
    )
    assert api(path, answers(battery, key.get))["score"] == 1


def test_a_battery_expires_but_its_result_does_not(api, key):
    (graded, result), waiting = take(api, key.get, size=2), api("batteries", {"size": 2})
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        assert (
            api(f"batteries/{waiting['id']}/answers", answers(waiting, key.get), status=410)["code"]
            == "expired"
        )
        assert api(f"batteries/{graded['id']}/answers", answers(graded, key.get)) == result


def test_a_retrial_reorders_and_reports_consistency(api, key):
    assert api(f"batteries/{api('batteries', {})['id']}/retrials", {}, status=409)["code"] == "not_graded"
    battery, first = take(api, key.get, size=4)
    retrial = api(f"batteries/{battery['id']}/retrials", "", status=201)
    assert retrial["items"] != battery["items"]
    second = api(f"batteries/{retrial['id']}/answers", answers(retrial, lambda _: "yes"))
    assert (second["retrial_of"], second["consistency"]) == (first["id"], 0.5)
    assert second["battery_hash"] == first["battery_hash"]


def test_same_as_repeats_the_items(api, key):
    _, first = take(api, key.get, size=6)
    _, second = take(api, key.get, same_as=first["id"])
    assert (second["battery_hash"], second["retrial_of"], second["size"]) == (first["battery_hash"], None, 6)


def test_a_release_and_seed_fix_the_battery_even_on_an_empty_site(api):
    (one, first), (two, _), (other, _) = (
        take(api, lambda _: "no", release="starter-1", seed=seed, size=20) for seed in (0, 0, 1)
    )
    assert one["items"] == two["items"] != other["items"]
    assert (first["release"], first["seed"], first["score"]) == ("starter-1", 0, 0.5)


def test_a_small_pool_says_what_fits(api):
    make.pool(yes=7, no=3, topic="time")
    make.pool(word="other")
    problem = api("batteries", {"size": 8, "topic": "Time"}, status=409)
    assert (problem["code"], problem["max_size"]) == ("pool_too_small", 6)
    assert api("batteries", {"language": "pl"}, status=409)["max_size"] == 0


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"size": 3}, 400, "even"),
        ({"size": 0}, 400, "size"),
        ({"size": 1002}, 400, "size"),
        ({"size": True}, 400, "size"),
        ({"sise": 2}, 400, "sise"),
        ({"seed": 1}, 400, "release"),
        ({"release": "nope"}, 400, "starter-1"),
        ({"pool": "secret"}, 400, "pool"),
        ({"topic": "a\x00"}, 400, "topic"),
        ({"same_as": "nope"}, 404, "result"),
        ({"pool": "sealed", "topic": "time"}, 400, "sealed"),
        ({"pool": "sealed"}, 401, "account"),
        ("{", 400, "JSON"),
        ("[]", 400, "object"),
        ('{"size": NaN}', 400, "NaN"),
        ('{"\\ud800": 1}', 400, "Unknown field"),
        (b'{"topic": "\xff"}', 400, "JSON"),
        pytest.param('{"size": ' + "9" * 5000 + "}", 400, "JSON", id="long number"),
        pytest.param("[" * 100_000, 400, "nests", id="very deep"),
        pytest.param('{"topic":' + "[" * 30 + "]" * 30 + "}", 400, "nests", id="deep"),
        pytest.param(" " * 2_100_000, 413, "bytes", id="large"),
    ],
)
def test_a_bad_request_names_its_cause(api, key, body, status, cause):
    assert cause in api("batteries", body, status=status)["detail"]


@pytest.mark.parametrize(
    "extra",
    [
        '"answers": "yes"',
        '"answers": [{"id": 1}, {"id": 2}]',
        '"answers": [{"id": true, "answer": "no"}, {"id": 2, "answer": "no"}]',
        '"answers": [{"id": 1, "answer": 1}, {"id": 2, "answer": 0}]',
        '"answers": [{"id": 1, "answer": "no", "why": ""}, {"id": 2, "answer": "no"}]',
        '"run": []',
        '"run": {"a": "\\u0000"}',
        '"run": {"a": "\\ud800"}',
        '"run": {"a": 1e999}',
        pytest.param('"run": {"a": "' + "x" * 4100 + '"}', id="long run"),
    ],
)
def test_bad_answers_grade_nothing(api, key, extra):
    good = '"answers": [{"id": 1, "answer": "no"}, {"id": 2, "answer": "no"}]'
    api(f"batteries/{api('batteries', {'size': 2})['id']}/answers", f"{{{good}, {extra}}}", status=400)
    assert not Result.objects.exists()


def test_every_error_is_a_problem_document(api, key):
    assert api("batteries", {}, status=401, headers={"Authorization": "Bearer nope"})["code"] == "invalid_key"
    assert api.last["WWW-Authenticate"] == "Bearer"
    assert api("batteries", status=405)["code"] == "method_not_allowed"
    for path in ("nope", "results/nope", "batteries/%00", "questions/" + "9" * 30):
        assert api(path, status=404)["code"] == "not_found"


@pytest.mark.django_db(transaction=True)
def test_answers_that_race_make_one_result():
    make.pool()
    battery_id = make.draw(size=2).pk

    def send(n):
        try:
            return grading.grade_battery(
                battery=batteries.get_battery(battery_id), answers=[(1, n % 2 == 0), (2, True)]
            ).pk
        except Conflict as refusal:
            return refusal.code

    assert sorted(make.at_once(8, send)) == sorted([Result.objects.get().pk] * 4 + ["already_graded"] * 4)
