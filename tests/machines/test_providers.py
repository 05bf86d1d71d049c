"""The errors and the content filters of the providers, in a battery and in a conversation."""

from contextlib import closing

import pytest

from mindpixel.core.errors import Refusal
from mindpixel.machines.backends import build_machine
from tests.machines import mocks
from tests.machines.mocks import HANG_UP, Response, completion, failure, gemini_failure, openrouter_failure

RIGHT = {str(n): "No." if n % 2 else "Yes." for n in range(1, 7)}
FILTERS = {
    "Azure's prompt": mocks.AZURE_FILTER,
    "Azure's reply": completion(None, "content_filter"),
    "a reply that is stopped before its answer": completion("An odd number", "content_filter"),
    "Gemini": mocks.GEMINI_FILTER,
    "Gemini with no reason": mocks.without_message(),
    "Gemini with no choice": Response(200, {"object": "chat.completion", "usage": {"prompt_tokens": 9}}),
    "Gemini through a gateway": completion("", "SAFETY"),
    "OpenAI": failure(
        400,
        "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
        code="invalid_prompt",
    ),
    "OpenRouter": failure(403, "Flagged", code=403, metadata={"reasons": ["x"], "flagged_input": "Is 1"}),
    "OpenRouter for Azure": openrouter_failure(
        502, "Provider returned error", raw='{"code":"content_filter"}'
    ),
    "Kimi": failure(
        400, "The request was rejected because it was considered high risk", type="content_filter"
    ),
    "Alibaba": failure(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
    "DeepSeek": failure(400, "Content Exists Risk"),
}


def block(chat, *numbers):
    """Filter every request in which any message asks about one of the numbers."""

    def respond(request):
        asked = " ".join(message["content"] for message in request.body["messages"])
        is_blocked = any(f"Is {number} " in asked for number in numbers)
        return mocks.AZURE_FILTER if is_blocked else mocks.Chat.respond(chat, request)

    chat.respond = respond


@pytest.fixture
def said():
    return []


@pytest.fixture
def interviewee(chat, said):
    with closing(build_machine({"model": "tiny", "base_url": chat.url}, notify=said.append)) as machine:
        yield machine


@pytest.mark.parametrize("provider", FILTERS)
def test_a_filtered_question_is_unanswered_and_reported(model, mist, chat, provider):
    chat.script = [FILTERS[provider]]
    result = model()
    assert (result["answers"], result["run"]["filtered"]) == (RIGHT | {"1": None}, 1)
    assert "content filter blocked 1 of the questions" in mist.said
    assert chat.asked == [1, 2, 3, 4, 5, 6]
    assert chat.requests[-1].body["logprobs"]


@pytest.mark.parametrize("answered_before", [1, 4])
def test_the_count_of_filtered_questions_survives_a_resume(model, mist, chat, answered_before):
    """With 4, every question that is left after the interruption is a filtered one."""
    block(chat, 1, 6)
    chat.script = [mocks.AZURE_FILTER, *[completion("Yes.")] * answered_before, failure(400, "Gone")]
    with pytest.raises(SystemExit, match="Gone"):
        model()
    result = model()
    assert [key for key, answer in result["answers"].items() if answer is None] == ["1", "6"]
    assert (result["run"]["filtered"], result["run"]["resumed_answers"]) == (2, answered_before)
    assert "blocked 2 of the questions" in mist.said


def test_the_count_survives_a_site_that_fails_to_grade(model, chat, site):
    block(chat, 3)
    respond = site.respond
    site.respond = lambda request: HANG_UP if request.path.endswith("answers") else respond(request)
    with pytest.raises(SystemExit, match="Cannot reach"):
        model()
    del site.respond
    assert model()["run"]["filtered"] == 1


def test_a_retrial_has_its_own_count(model, chat):
    chat.script = [mocks.GEMINI_FILTER]
    result = model("--retrial")
    assert (result["run"]["filtered"], result["retrial"]["run"].get("filtered")) == (1, None)


@pytest.mark.parametrize(("size", "blocked"), [(6, 6), (200, 50)])
def test_nothing_is_graded_if_everything_is_filtered(model, chat, site, size, blocked):
    chat.respond = lambda request: mocks.GEMINI_FILTER
    for _ in range(2):
        with pytest.raises(SystemExit, match=f"blocked {blocked} of the questions and none was answered"):
            model("--size", size, "--skip-unfinished")
    assert not site.graded


@pytest.mark.parametrize("provider", FILTERS)
def test_a_filtered_prompt_of_a_conversation_is_skipped_and_reported(interviewee, chat, said, provider):
    chat.script = [FILTERS[provider]]
    assert interviewee.reply(["Is 1 even?"]) == ""
    assert said == ["The provider's content filter blocked prompt 1, so it is skipped."]


def test_a_filtered_prompt_does_not_block_the_rest_of_a_conversation(interviewee, chat):
    block(chat, 3)
    assert interviewee.reply(["Is 1 even?", "No.", "Is 3 even?", "", "Is 4 even?"]) == "Yes."
    sent = [message["content"] for message in chat.requests[-1].body["messages"]]
    assert sent == ["Is 1 even?", "No.", "Is 4 even?"]


def test_a_conversation_stops_if_everything_is_filtered(interviewee, chat):
    block(chat, 1)
    with pytest.raises(Refusal, match="no prompt through"):
        interviewee.reply([*["Is 1 even?", ""] * 4, "Is 1 even?"])


@pytest.mark.parametrize(
    ("response", "tries", "message"),
    [
        (gemini_failure(400, "Please pass a valid API key"), 1, "answered 400: Please pass a valid API key"),
        (gemini_failure(429, "Quota exceeded", "RESOURCE_EXHAUSTED"), 7, "answered 429: Quota exceeded"),
        (openrouter_failure(402, "Insufficient credits"), 1, "answered 402: Insufficient credits"),
        (openrouter_failure(502, "Provider returned error", raw="It is down"), 7, "error: It is down"),
        (mocks.OPENAI_TOKEN_CAP, 1, "cut off at 1024 tokens.*--max-tokens 4096"),
        (mocks.without_message(finish_reason="length"), 1, "--max-tokens 4096"),
        (Response(200, {"choices": [{"text": "Yes"}]}), 1, "without a chat reply"),
        (Response(400, [3]), 2, "answered 400"),
    ],
)
def test_an_error_stops_the_run_with_its_own_message(
    model, interviewee, chat, site, response, tries, message
):
    chat.respond = lambda request: response
    with pytest.raises(SystemExit, match=message):
        model()
    assert (len(chat.requests), site.graded) == (tries, [])
    with pytest.raises(Refusal, match=message):
        interviewee.reply(["Is 1 even?"])


def test_a_token_cap_that_comes_as_an_error_can_be_skipped(model, chat):
    chat.script = [mocks.OPENAI_TOKEN_CAP]
    result = model("--skip-unfinished")
    assert result["answers"] == RIGHT | {"1": None}
    assert "filtered" not in result["run"]


@pytest.mark.parametrize(
    "response",
    [
        openrouter_failure(429, "Rate limit exceeded"),
        openrouter_failure(502, "Provider returned error"),
        Response(200, {"error": {"code": "server_error", "message": "Provider disconnected"}}),
        mocks.without_message(finish_reason="error", message={"content": "Y"}, error={"code": 502}),
    ],
)
def test_a_passing_error_inside_a_200_is_retried(model, mist, interviewee, chat, waits, response):
    chat.script = [response]
    assert model()["answers"] == RIGHT
    assert "answered 200" not in mist.said
    chat.script = [response]
    assert interviewee.reply(["Is 2 even?"]) == "Yes."
    assert len(waits) == 2


def test_kimi_runs_at_its_own_temperature(model, interviewee, chat):
    respond = chat.respond
    chat.respond = lambda request: (
        mocks.KIMI_TEMPERATURE if "temperature" in request.body else respond(request)
    )
    result = model()
    assert (result["answers"], result["run"]["settings"]["temperature"]) == (RIGHT, None)
    assert chat.requests[-1].body["logprobs"]
    assert interviewee.reply(["Is 2 even?"]) == "Yes."
    assert "logprobs" not in chat.requests[-1].body
