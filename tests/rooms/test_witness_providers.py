"""The chat witness with the errors and the content filters of the providers."""

import pytest

from mindpixel.rooms.actions import replying
from tests.machines import mocks
from tests.support import rooms

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ask(settings, clock, monkeypatch):
    """Let a judge write to a model that gives these responses, and return the conversation."""
    monkeypatch.setattr("mindpixel.machines.transport.pause", lambda seconds, stop: None)

    def run(*responses):
        run.server.script = [*responses, mocks.completion("Hello.")]
        (chat,) = rooms.start(rooms.game(1, elizas=0, chat_models=1))
        rooms.say(chat.judge, chat, 1)
        for thread in replying.send_replies():
            thread.join()
        chat.refresh_from_db()
        chat.witness.refresh_from_db()
        return chat

    with mocks.Chat() as run.server:
        settings.WITNESS_URL, settings.WITNESS_MODEL = run.server.url, "tiny"
        yield run


@pytest.mark.parametrize(
    ("response", "parameters"),
    [
        (mocks.OPENAI_TOKEN_CAP, {"temperature": 0.9, "max_tokens": 2048}),
        (mocks.without_message(finish_reason="length"), {"temperature": 0.9, "max_tokens": 2048}),
        (mocks.openrouter_failure(502, "Provider returned error"), {"temperature": 0.9, "max_tokens": 120}),
        (mocks.KIMI_TEMPERATURE, {"max_tokens": 120}),
    ],
)
def test_the_witness_asks_again_and_replies(ask, response, parameters):
    chat = ask(response)
    assert (chat.texts[1:], chat.witness.fault) == (["Hello."], "")
    sent = ask.server.requests[-1].body
    assert sent == {"model": "tiny", "messages": sent["messages"], **parameters}


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (mocks.AZURE_FILTER, "content filter blocked"),
        (mocks.GEMINI_FILTER, "content filter blocked"),
        (mocks.gemini_failure(400, "Please pass a valid API key"), "Please pass a valid API key"),
    ],
)
def test_the_host_is_told_why_the_witness_left(ask, response, cause):
    chat = ask(response)
    assert (chat.texts[1:], chat.reply_owed_at) == ([], None)
    assert cause in chat.witness.fault
