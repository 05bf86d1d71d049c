"""examples/inspect_task.py with the real Inspect AI, which `make test-models` installs in .venv/inspect."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mindpixel.corpus.rules import starter
from tests.support.services import ROOT, Site

PYTHON = Path(os.environ.get("INSPECT_PYTHON", ROOT / ".venv/inspect/bin/python"))

pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="Inspect AI is not installed in .venv/inspect.")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("inspect")) as site:
        site.serve("--starter")
        yield site


@pytest.fixture(scope="module")
def outcomes(site):
    """Run every case in one process, because Inspect is slow to start."""
    shutil.copy(ROOT / "examples/inspect_task.py", site.folder)
    key = {item.text: item.answer for name in starter.RELEASES for item in starter.load_mindpixels(name)}
    (site.folder / "key.json").write_text(json.dumps(key))
    done = subprocess.run(
        [PYTHON, Path(__file__).with_name("run_inspect.py"), site.url, "key.json"],
        cwd=site.folder,
        env={"PATH": os.environ["PATH"], "HOME": str(site.folder), "INSPECT_DISPLAY": "none"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def published(site, outcome):
    return [site.api(f"results/{link.split('/')[-2]}") for link in outcome["links"]]


def test_the_site_grades_the_battery_once(site, outcomes):
    (result,) = published(site, outcomes["plain"])
    low, high = result["interval"]
    expected = {"score": 0.9, "low": low, "high": high, "unanswered": 1, "unreadable": 0}
    assert outcomes["plain"]["metrics"] == expected
    assert (result["correct"], result["run"]["model"]) == (9, "mockllm/model")


@pytest.mark.parametrize("case", ["retry", "retry with a seed"])
def test_a_retry_grades_each_answer_against_its_own_question(site, outcomes, case):
    assert [result["score"] for result in published(site, outcomes[case])] == [1]
    assert outcomes[case]["metrics"]["score"] == 1


def test_a_retry_with_a_seed_asks_only_what_is_left(outcomes):
    assert outcomes["retry with a seed"]["asked"] == 1


def test_each_epoch_is_a_result_and_the_score_is_their_mean(site, outcomes):
    first, second = published(site, outcomes["epochs"])
    assert (first["score"], second["score"], second["same_as"]) == (1, 0.8, first["id"])
    assert outcomes["epochs"]["metrics"]["score"] == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("limit", "Only 4 of the 10 questions"),
        ("failed sample", "Only 9 of the 10 questions"),
        ("failed and scored sample", "Only 9 of the 10 questions"),
        ("all cut off", "--max-tokens"),
    ],
)
def test_an_incomplete_run_says_why_it_has_no_score(outcomes, case, message):
    assert message in outcomes[case]["error"]
    assert (outcomes[case]["links"], outcomes[case]["metrics"]) == ([], {})
