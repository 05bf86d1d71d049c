"""The MIST as an Inspect AI task. The site keeps the key, so it grades the whole battery at the end.

pip install inspect-ai httpx
inspect eval examples/inspect_task.py --model PROVIDER/NAME -T site=http://127.0.0.1:8000 -T size=50
"""

import hashlib
import os
from collections import defaultdict
from statistics import fmean
from typing import Any

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState, generate, prompt_template

PROMPT = "Answer with one word, yes or no. For a statement, yes means true.\n\n{prompt}"


def post(site: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
    """Send JSON to the site's API and return its reply. MINDPIXEL_KEY names a registered machine."""
    key = os.environ.get("MINDPIXEL_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    response = httpx.post(f"{site.rstrip('/')}/api/v1/{path}", json=body, headers=headers, timeout=60)
    if not response.is_success:
        raise RuntimeError(f"The site answered {response.status_code}: {response.text}")
    return response.json()


def make_sample_id(question: str) -> str:
    """Name a sample by its question, and not by its position.

    A retry draws a new battery, and Inspect reuses the old answer of each sample that has the same id.
    """
    return hashlib.sha256(question.encode()).hexdigest()[:16]


class Grader:
    """Has the site grade each epoch's replies, once, as a result of its own."""

    def __init__(self, site: str, battery: dict[str, Any]) -> None:
        self.site, self.battery = site, battery
        self.results: dict[tuple[str, int], dict[str, Any]] = {}

    def grade(self, scores: list[SampleScore]) -> list[dict[str, Any]]:
        """Return the result of each epoch, or raise an error if one of them is incomplete.

        Inspect also calls this along the way. It ignores an error then, and shows one that comes at the end.
        """
        epochs: dict[tuple[str, int], dict[str, str | None]] = defaultdict(dict)
        for sample in scores:
            details = sample.score.metadata
            epochs[details["model"], details["epoch"]][sample.sample_id] = sample.score.answer
        size = self.battery["size"]
        for replies in epochs.values():
            if len(replies) < size:
                raise RuntimeError(
                    f"Only {len(replies)} of the {size} questions have a reply, so there is no score. "
                    "For fewer questions, use -T size=N instead of --limit. "
                    "If a sample failed, run `inspect eval-retry` on the log."
                )
            if not any(replies.values()):
                raise RuntimeError(
                    "Every reply was cut off, filtered or empty, so there is no score. "
                    "Try a higher --max-tokens."
                )
        for key in sorted(epochs.keys() - self.results.keys()):
            self.results[key] = self._send(epochs[key], *key)
            print(self.results[key]["url"])
        return [self.results[key] for key in epochs]

    def _send(self, replies: dict[str, str | None], model: str, epoch: int) -> dict[str, Any]:
        battery = self.battery
        if earlier := next(iter(self.results.values()), None):
            # A battery is graded only once, so this asks for another with the same questions.
            battery = post(self.site, "batteries", {"same_as": earlier["id"]})
        answers = [
            {"id": item["id"], "answer": replies[make_sample_id(item["text"])]} for item in battery["items"]
        ]
        run = {"model": model, "prompt": PROMPT, "epoch": epoch, "asked_singly": True}
        return post(self.site, f"batteries/{battery['id']}/answers", {"answers": answers, "run": run})


@scorer(metrics=[])
def reply() -> Scorer:
    """Keep each reply for the site to grade. One that was cut off counts as unanswered, not as wrong."""

    async def score(state: TaskState, target: Target) -> Score | None:
        if not state.output.choices:
            # The sample failed, and --score-on-error brought it here.
            return None
        finished = state.output.stop_reason == "stop"
        answer = state.output.completion if finished else None
        details = {"model": str(state.model), "epoch": state.epoch}
        return Score(value=int(finished), answer=answer, metadata=details)

    return score


@task
def mist(
    site: str = "http://127.0.0.1:8000", size: int = 50, release: str | None = None, seed: int | None = None
) -> Task:
    """Draw a battery from the site, and return a task that asks each of its questions."""
    battery = post(site, "batteries", {"size": size, "release": release, "seed": seed})
    grader = Grader(site, battery)

    # The metric is defined here to keep the battery's id out of the log's parameters.
    # Anyone who has the id can answer the battery.
    @metric(scores="unreduced")
    def graded() -> Metric:
        def compute(scores: list[SampleScore]) -> dict[str, float]:
            results = grader.grade(scores)
            for result in results:
                result["low"], result["high"] = result["interval"]
            names = ("score", "low", "high", "unanswered", "unreadable")
            return {name: fmean(result[name] for result in results) for name in names}

        return compute

    return Task(
        dataset=[Sample(id=make_sample_id(item["text"]), input=item["text"]) for item in battery["items"]],
        solver=[prompt_template(PROMPT), generate()],
        scorer=reply(),
        metrics=[graded()],
        config=GenerateConfig(temperature=0, max_tokens=1024),
    )
