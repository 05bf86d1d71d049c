import json

import pytest

from mindpixel.cli.main import main
from mindpixel.machines import transport
from tests.machines import mocks


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINDPIXEL_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MINDPIXEL_KEY", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Record the pauses between retries instead of waiting."""
    noted = []
    monkeypatch.setattr(transport, "pause", lambda seconds, stop: noted.append(seconds))
    return noted


@pytest.fixture
def chat():
    with mocks.Chat() as server:
        yield server


@pytest.fixture
def site():
    with mocks.Site() as server:
        yield server


@pytest.fixture
def mist(site, capsys):
    """Run the command against the mock site and return its result. A refusal raises SystemExit."""

    def run(*arguments):
        main(["mist", "--site", site.url, "--json", *map(str, arguments)])
        printed = capsys.readouterr()
        run.said = printed.err
        return json.loads(printed.out)

    return run


@pytest.fixture
def model(mist, chat):
    """Run the command with the mock model, one question at a time so that its script keeps its order."""
    return lambda *arguments: mist("--model", "tiny", "--base-url", chat.url, "--concurrency", 1, *arguments)
