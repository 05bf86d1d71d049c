"""The MIST as an Inspect AI task. The site keeps the key, so it grades the whole battery at the end.

pip install inspect-ai httpx
inspect eval examples/inspect_task.py --model PROVIDER/NAME -T site=http://127.0.0.1:8000 -T size=50
"""

import os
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


@scorer(metrics=[])
def reply() -> Scorer:
    """Keep each reply for the site to grade. One that was cut off counts as unanswered, not as wrong."""

    async def score(state: TaskState, target: Target) -> Score:
        finished = state.output.stop_reason == "stop"
        answer = state.output.completion if finished else None
        return Score(value=int(finished), answer=answer, metadata={"model": str(state.model)})

    return score


@task
def mist(
    site: str = "http://127.0.0.1:8000", size: int = 50, release: str | None = None, seed: int | None = None
) -> Task:
    """Draw a battery from the site, and return a task that asks each of its questions."""
    battery = post(site, "batteries", {"size": size, "release": release, "seed": seed})

    # The metric is defined here to keep the battery's id out of the log's parameters.
    # Anyone who has the id can answer the battery.
    @metric
    def graded() -> Metric:
        def compute(scores: list[SampleScore]) -> dict[str, float]:
            # Inspect also calls this along the way, and a battery is graded only once.
            if len(scores) < size:
                return {}
            answers = [{"id": sample.sample_id, "answer": sample.score.answer} for sample in scores]
            run = {**(scores[0].score.metadata or {}), "prompt": PROMPT, "asked_singly": True}
            result = post(site, f"batteries/{battery['id']}/answers", {"answers": answers, "run": run})
            print(result["url"])
            low, high = result["interval"]
            return {"low": low, "high": high} | {
                name: result[name] for name in ("score", "unanswered", "unreadable")
            }

        return compute

    return Task(
        dataset=[Sample(id=item["id"], input=item["text"]) for item in battery["items"]],
        solver=[prompt_template(PROMPT), generate()],
        scorer=reply(),
        metrics=[graded()],
        config=GenerateConfig(temperature=0, max_tokens=1024),
    )
