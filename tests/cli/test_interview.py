import json
import re
import shlex
import sys

import pytest

from tests.machines import mocks
from tests.support.services import Site

COUNTS = "import sys\nfor n, line in enumerate({}, 1): print(f'I loved number {{n}}.')"


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def program(code):
    return shlex.join([sys.executable, "-c", code])


def answers(done):
    return [step["answer"] for step in json.loads(done.stdout)["answers"]]


def test_a_program_keeps_its_memory_and_one_that_buffers_still_finishes(site):
    options = ("interview", "--form", "short", "--json", "--command")
    done = site.run(*options, program(COUNTS.format("sys.stdin")), "--patience", 60)
    assert answers(done) == [f"I loved number {n}." for n in range(1, 6)]
    done = site.run(*options, program(COUNTS.format("sys.stdin.readlines()")), "--patience", 0.2)
    assert answers(done) == ["I loved number 1."] * 5
    assert "afresh" in done.stderr
    assert answers(site.run(*options, program("input(); print('Once.')"))) == ["Once."] * 5
    assert "ended without answering" in site.run(*options, "true", check=False).stderr


def test_a_model_sees_the_whole_interview_and_resumes_after_a_cut_off_reply(site):
    site.serve("--no-starter")
    with mocks.Chat() as chat:
        chat.script = [mocks.completion(f"Yes, {n}.", "length" if n == 3 else "stop") for n in range(1, 7)]
        options = (
            "interview",
            "--site",
            site.url,
            "--form",
            "short",
            "--model",
            "tiny",
            "--base-url",
            chat.url,
        )
        stopped = site.run(*options, check=False)
        assert stopped.returncode
        assert "--max-tokens" in stopped.stderr
        done = site.run(*options, "--json", "--resume", re.search(r"--resume (\w+)", stopped.stderr)[1])
    assert answers(done) == [f"Yes, {n}." for n in (1, 2, 4, 5, 6)]
    messages = chat.requests[-1].body["messages"]
    assert [message["content"] for message in messages[1::2]] == answers(done)[:4]
    assert messages[0]["content"] == json.loads(done.stdout)["answers"][0]["text"]


def test_baselines_print_a_profile_and_a_link(site):
    printed = site.run("interview", "--baseline", "eliza", "--repeat", 2).stdout
    assert len(set(re.findall(r"Report: \S+/interview/\w+/", printed))) == 2
    assert "metacognition" in printed
    assert answers(site.run("interview", "--baseline", "no", "--json")) == ["No."] * 25
    assert site.query("SELECT count(*) FROM corpus_question") == [(0,)]
