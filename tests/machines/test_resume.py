import signal
import subprocess
import sys
import threading

import pytest

from mindpixel.machines.journal import open_journal
from tests.machines.mocks import HANG_UP, completion, failure, problem

RIGHT = {str(n): "No." if n % 2 else "Yes." for n in range(1, 7)}


@pytest.fixture
def interrupted(model, chat):
    chat.script = [completion("No."), completion("Yes."), failure(400, "Gone")]
    with pytest.raises(SystemExit):
        model()
    chat.requests.clear()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_asks_only_what_is_left(model, chat, site, home, ending):
    released = threading.Event()
    chat.script = [completion("No."), completion("Yes.")]
    chat.respond = lambda request: released.wait() and HANG_UP
    arguments = ["--site", site.url, "--model", "tiny", "--base-url", chat.url, "--concurrency", "1"]
    command = [sys.executable, "-m", "mindpixel", "mist", *arguments]
    # A test run in the background inherits an ignored SIGINT, but a handled one is reset for the child.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        while len(chat.requests) < 3 or not any(
            '"id": 2' in path.read_text() for path in home.glob("runs/*.jsonl")
        ):
            assert process.poll() is None
            released.wait(0.02)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode
    released.set()
    del chat.respond
    result = model()
    assert (result["id"], result["answers"], chat.asked) == ("b1", RIGHT, [1, 2, 3, 3, 4, 5, 6])
    assert not list((home / "runs").iterdir())


def test_a_torn_last_line_loses_only_itself(interrupted, model, chat, home):
    (path,) = home.glob("runs/*.jsonl")
    path.write_bytes(path.read_bytes()[:-5])
    chat.script = [completion("Yes."), failure(400, "Gone")]
    with pytest.raises(SystemExit):
        model()
    assert model()["answers"] == RIGHT
    assert chat.asked == [2, 3, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "change",
    [["--model", "other"], ["--prompt", "Well?"], ["--temperature", 1], ["--topic", "time"], ["--fresh"]],
)
def test_another_run_reuses_nothing(interrupted, model, chat, change):
    assert model(*change)["id"] == "b2"
    assert chat.asked == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"expires_at": "2001-01-01T00:00:00Z"}, "has expired"), ({"result": {"id": "theirs"}}, "was graded")],
)
def test_a_lost_battery_starts_afresh(interrupted, model, mist, site, change, message):
    site.batteries["b1"] |= change
    assert model()["id"] == "b2"
    assert message in mist.said


def test_a_battery_that_the_site_forgot_starts_afresh(interrupted, model, mist, site):
    site.script = [problem(404, "not_found")]
    assert model()["id"] == "b2"
    assert "no longer on the site" in mist.said


def test_answers_outlive_a_site_that_fails_to_grade(model, chat, site):
    chat.script = [failure(400, "temperature is not supported")]
    respond = site.respond
    site.respond = lambda request: HANG_UP if request.path.endswith("answers") else respond(request)
    with pytest.raises(SystemExit, match="Cannot reach"):
        model()
    del site.respond
    result = model()
    assert result["answers"] == RIGHT
    assert len(chat.requests) == 7
    assert result["run"]["settings"]["temperature"] is None


def test_an_interrupted_retrial_resumes(model, chat, site):
    chat.script = [*map(completion, RIGHT.values()), completion("No."), failure(400, "Gone")]
    with pytest.raises(SystemExit):
        model("--retrial")
    chat.requests.clear()
    result = model("--retrial")
    assert (result["id"], result["retrial"]["id"], chat.asked) == ("b1", "b2", [2, 3, 4, 5, 6])


def test_two_runs_at_once_keep_apart_and_both_resume(home):
    home.mkdir()
    with open_journal(home, "same") as first:
        first.start("b1", {1: "yes"})
        with open_journal(home, "same") as second:
            assert not second.battery_id
            second.start("b2", {1: "no"})
    with open_journal(home, "same") as first, open_journal(home, "same") as second:
        assert {run.battery_id: run.answers for run in (first, second)} == {"b1": {1: "yes"}, "b2": {1: "no"}}
