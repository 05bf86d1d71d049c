"""The probability of yes from a chat endpoint, and servers that cannot give it."""

import pytest

from tests.machines.mocks import Response, failure, gemini_failure, openrouter_failure, scored, token

RIGHT = {str(n): "No." if n % 2 else "Yes." for n in range(1, 7)}
YES = token("Yes", {"Yes": 0.6, "No": 0.2, "Maybe": 0.1})
NO = token("No", {"No": 0.8, "Yes": 0.2})
SPACED_NO = token(" no", {" no": 0.8, " yes": 0.2})


def spell(*pieces):
    return [token(piece) if isinstance(piece, str) else piece for piece in pieces]


@pytest.fixture
def probability(model, chat, site):
    """Give this reply to the first question, and return the probability that reaches the site."""

    def run(response):
        chat.script = [response]
        assert model()["answers"]["1"]
        return site.graded[0].body["answers"][0].get("probability")

    return run


@pytest.mark.parametrize(
    ("content", "tokens", "expected"),
    [
        ("Yes", [YES], 0.75),
        ("No.", [NO, ".", "<|im_end|>"], 0.2),
        ("**No**", ["**", NO, "**", ""], 0.2),
        ("No, there is no such thing.", [NO, ", there is", SPACED_NO, " such thing."], 0.2),
        ("The answer is no.", ["The answer is", SPACED_NO, "."], 0.2),
        ('{"answer": false}', ['{"answer":', token(" false", {" false": 0.9, " true": 0.1}), "}"], 0.1),
        (
            "Yes",
            [token("Yes", {"Yes": 0.4, " yes": 0.1, "TRUE": 0.1, "No": 0.1, "no": 0.1, "Not": 0.1})],
            0.75,
        ),
        ("Yes", [token("▁Yes", {"▁Yes": 0.6, "▁No": 0.2}), "</s>"], 0.75),
        # Above temperature 0, the token that is chosen need not be among the top ones.
        ("No", [token("No", {"Yes": 0.999})], 0.999),
    ],
)
def test_the_probability_comes_from_the_token_that_is_the_answer(probability, content, tokens, expected):
    assert probability(scored(content, spell(*tokens))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "tokens", "expected"),
    [
        ("<think>Yes</think>No", ["<think>", YES, "</think>", NO], 0.2),
        ("No", ["<think>", YES, "</think>", "\n\n", NO, "<|im_end|>"], 0.2),
        ("No", [YES, "</think>", NO], 0.2),
        ("No", [NO], 0.2),
        # Here only the thinking has log-probabilities.
        ("Yes", ["I would say ", YES], None),
        ("Yes", ["<think>", YES, "</think>"], None),
        ("Yes", ["<think>", YES], None),
    ],
)
def test_a_word_of_the_thinking_never_gives_it(probability, content, tokens, expected):
    assert probability(scored(content, spell(*tokens), reasoning="Yes")) == pytest.approx(expected)


@pytest.mark.parametrize(
    "tokens",
    [
        ["Is it a multiple of 2? ", NO, ". Final answer:", SPACED_NO],
        [YES, ", at first sight. Final answer:", SPACED_NO],
        [NO, " one could halve it. Final answer:", SPACED_NO],
        ["It has", SPACED_NO, " half. ", "Nope", "."],
        [NO, "pe"],
        [YES, " and", SPACED_NO],
    ],
)
def test_a_word_that_is_not_the_answer_never_gives_it(probability, tokens):
    tokens = spell(*tokens)
    assert probability(scored("".join(entry["token"] for entry in tokens), tokens)) is None


def test_a_cut_off_reply_that_has_answered_gives_it(probability):
    response = scored("No, as one is", spell(NO, ", as one is"), "length")
    assert probability(response) == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ({"Yes": 0.98, "Sure": 0.01, "It": 0.001}, 0.98 / 0.981),
        ({"Yes": 0.98, "Sure": 0.0199}, 0.98 / 0.9801),
        ({"Yes": 0.99}, 0.99),
        ({"Yes": 0.5, "Sure": 0.3}, None),
        # These are the probabilities after sampling at temperature 0, which say nothing.
        ({"Yes": 1, "No": 0}, None),
    ],
)
def test_an_unlisted_answer_gets_the_most_it_could_have_if_that_is_little(probability, top, expected):
    assert probability(scored("Yes", [token("Yes", top)])) == pytest.approx(expected)


@pytest.mark.parametrize(
    "tokens",
    [
        None,
        [],
        "Yes",
        [{"token": "Yes"}],
        [{"token": 5, "logprob": -1}],
        [{"token": "Yes", "logprob": "high"}],
        [{"token": "Yes", "logprob": float("nan")}],
        [{"token": "Yes", "logprob": 1e9}],
        [token("Yes", {"Yes": 20, "No": 10})],
    ],
)
def test_broken_log_probabilities_cost_only_the_probability(probability, tokens):
    assert probability(scored("Yes", tokens)) is None


def test_probabilities_survive_a_resume_and_the_run_says_where_they_came_from(model, chat, site):
    chat.script = [scored("No", [NO]), failure(400, "Gone")]
    with pytest.raises(SystemExit, match="Gone"):
        model()
    chat.script = [scored("Yes", [YES])]
    assert model()["run"]["settings"]["top_logprobs"] == 20
    sent = [entry.get("probability") for entry in site.graded[0].body["answers"][:3]]
    assert sent == pytest.approx([0.2, 0.75, None])


@pytest.mark.parametrize(
    ("refusal", "refused_requests"),
    [
        (failure(403, "You are not allowed to request logprobs from this model"), 1),
        (failure(400, "Unsupported parameter: 'logprobs' is not supported with this model."), 1),
        (
            gemini_failure(400, 'Invalid JSON payload received. Unknown name "logprobs": Cannot find field.'),
            1,
        ),
        (Response(422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "top_logprobs"]}]}), 1),
        (failure(500, "logprobs is not supported for models created with logits_all=False"), 1),
        (failure(429, "You've reached the maximum number of requests with logprobs"), 1),
        (failure(400, "Invalid request"), 1),
        (Response(500, "Internal Server Error"), 3),
    ],
)
def test_a_server_that_refuses_them_works_without(model, chat, refusal, refused_requests):
    respond = chat.respond
    chat.respond = lambda request: refusal if "logprobs" in request.body else respond(request)
    result = model()
    assert result["answers"] == RIGHT
    assert len(chat.requests) == 6 + refused_requests
    assert result["run"]["settings"] == {
        "temperature": 0,
        "max_tokens": 1024,
        "concurrency": 1,
        "skip_unfinished": False,
    }


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "Invalid value for 'top_logprobs': must be less than or equal to 5."),
        openrouter_failure(502, "Upstream error from Alibaba: Range of top_logprobs should be [0, 5]"),
    ],
)
def test_a_server_that_allows_fewer_top_tokens_is_asked_for_fewer(model, chat, waits, refusal):
    chat.respond = lambda request: refusal if request.body["top_logprobs"] > 5 else scored("No", [NO])
    assert model("--concurrency", 3)["run"]["settings"]["top_logprobs"] == 5
    assert not waits


def test_they_can_be_turned_off(model, chat):
    assert model("--no-logprobs")["answers"] == RIGHT
    assert not any("logprobs" in request.body for request in chat.requests)
