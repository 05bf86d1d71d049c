import json
import threading
from datetime import UTC, datetime

import httpx
import pytest

from mindpixel.machines.transport import read_retry_after
from tests.machines.mocks import HANG_UP, Response, completion, failure

RIGHT = {str(n): "No." if n % 2 else "Yes." for n in range(1, 7)}


def test_each_question_is_asked_alone_at_temperature_zero(model, chat):
    result = model("--prompt", 'Reply as {"a": 1}. {question}')
    assert result["answers"] == RIGHT
    assert chat.requests[1].body == {
        "model": "tiny",
        "messages": [{"role": "user", "content": 'Reply as {"a": 1}. Is 2 even?'}],
        "temperature": 0,
        "max_tokens": 1024,
        "logprobs": True,
        "top_logprobs": 20,
    }
    assert result["run"].keys() >= {"model", "prompt", "settings", "asked_singly", "mindpixel_version"}


def test_several_are_asked_at_once_and_each_answer_keeps_its_item(model, chat):
    together, respond = threading.Barrier(3, timeout=30), chat.respond
    chat.respond = lambda request: (together.wait(), respond(request))[1]
    assert model("--concurrency", 3)["answers"] == RIGHT


@pytest.mark.parametrize(
    ("base", "served"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("", "/chat/completions"),
        ("/v1beta/openai", "/v1beta/openai/chat/completions"),
        ("/deployed?api-version=1", "/deployed/chat/completions?api-version=1"),
    ],
)
def test_the_path_is_found_once(model, chat, base, served):
    respond = chat.respond
    chat.respond = lambda request: respond(request) if request.path == served else Response(404)
    assert model("--base-url", chat.url + base)["answers"] == RIGHT
    assert len(chat.requests) <= 7


def test_an_unknown_model_is_told_from_an_unknown_path(model, chat):
    chat.script = [failure(404, "model 'tiny' not found"), Response(404, "page not found")]
    with pytest.raises(SystemExit, match="model 'tiny' not found"):
        model()


def test_a_reasoning_model_gets_the_parameters_it_takes(model, chat):
    respond = chat.respond

    def strict(request):
        if "max_tokens" in request.body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in request.body:
            return failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return respond(request)

    chat.respond = strict
    result = model("--concurrency", 4)
    settings = result["run"]["settings"]
    assert result["answers"] == RIGHT
    assert settings["temperature"] is None
    assert settings["max_completion_tokens"] == 1024


@pytest.mark.parametrize(
    "reply",
    [
        completion("No", reasoning="Yes."),
        completion("No", reasoning_content="Yes."),
        completion("<think>Yes.</think>\nNo"),
        completion("Yes.</think>No"),
        completion([{"type": "thinking", "thinking": "Yes."}, {"type": "text", "text": "No"}]),
    ],
)
def test_thinking_is_never_the_answer(model, chat, reply):
    chat.script = [reply]
    assert model()["answers"]["1"] == "No"


@pytest.mark.parametrize(
    "reply",
    [
        completion(None, "length", reasoning="Yes."),
        completion(None),
        completion(""),
        completion("<think>Yes. But", "length"),
        completion("<think>Yes. But"),
        completion("A number is even when", "length"),
    ],
)
def test_a_cut_off_reply_stops_the_run_and_a_higher_cap_resumes_it(model, chat, site, reply):
    chat.script = [completion("No."), reply]
    with pytest.raises(SystemExit, match="--max-tokens 256"):
        model("--max-tokens", 8)
    assert not site.graded
    assert model("--max-tokens", 256)["answers"] == RIGHT
    assert chat.asked == [1, 2, 2, 3, 4, 5, 6]


def test_a_chatty_reply_counts_and_an_endless_one_can_be_left_unanswered(model, chat):
    chat.script = [completion("No, because one is", "length"), completion("Two is two is", "length")]
    assert model("--skip-unfinished")["answers"] == RIGHT | {"1": "No,", "2": None}


def test_a_busy_server_is_given_longer_each_time_and_what_it_asks(model, chat, waits):
    chat.script = [Response(503), HANG_UP, failure(500, "Oops"), Response(429, "", {"Retry-After": "45"})]
    assert model()["answers"] == RIGHT
    assert waits[0] < waits[1] < waits[2] < waits[3] == 45


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("7", 7),
        ("Wed, 01 Jan 2025 00:00:30 GMT", 30),
        ("Tue, 31 Dec 2024 00:00:00 GMT", 0),
        ("soon", None),
        ("nan", None),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    response = httpx.Response(429, headers={"Retry-After": header})
    assert read_retry_after(response, now=datetime(2025, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(
    ("response", "tries", "message"),
    [
        (Response(503), 7, "answered 503. Try again later"),
        (HANG_UP, 4, "Cannot reach"),
        (failure(429, "No credit", type="insufficient_quota"), 1, "No credit"),
        (Response(429, "", {"Retry-After": "3600"}), 1, "60 minutes"),
        (failure(400, "temperature must be below 1"), 1, "must be below 1"),
        (failure(200, "Upstream failed"), 1, "Upstream failed"),
        (Response(200, "<html>"), 1, "without a chat reply"),
        (completion("Hm", "abort"), 1, "broke off"),
    ],
)
def test_a_failure_is_never_graded(model, chat, site, response, tries, message):
    chat.respond = lambda request: response
    with pytest.raises(SystemExit, match=message):
        model("--skip-unfinished")
    assert len(chat.requests) == tries
    assert not site.graded


def test_a_silent_server_gets_advice_on_the_timeout(model, chat):
    done = threading.Event()
    chat.respond = lambda request: done.wait() and HANG_UP
    with pytest.raises(SystemExit, match="Raise --timeout"):
        model("--timeout", 0.1)
    done.set()


def test_long_replies_prompts_and_names_fit_the_sites_limits(model, chat, site):
    chat.respond = lambda request: completion("Yes. " + "水" * 240)
    run = model("--size", 200, "--prompt", "水\n" * 9000, "--model", "m" * 9000, "--concurrency", 4)["run"]
    assert site.graded[0].size * 5 < 2 * 2**20
    assert len(json.dumps(run, ensure_ascii=False).encode()) <= 4096
    assert "prompt_sha256" in run
