"""Run examples/inspect_task.py with a mock model that knows the starter questions, and print the outcomes.

test_inspect.py runs this with the Python of Inspect's own environment. The arguments are the site's address
and a JSON file that has the answer to each question.
"""

import json
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from inspect_ai import eval as evaluate
from inspect_ai import eval_retry
from inspect_ai.model import ModelOutput
from inspect_ai.model._providers.mockllm import MockLLM

site, key = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
asked, faults = [], {}


async def generate(self, input, *arguments, **options):
    """Answer rightly, unless `faults` has something else for the request with this number."""
    question = input[-1].text.rpartition("\n\n")[2]
    asked.append(question)
    fault = faults.get(len(asked))
    if fault == "fail":
        raise RuntimeError("The provider is down.")
    reply = "Yes." if key[question] != (fault == "wrong") else "No."
    return ModelOutput.from_content("mockllm", reply, stop_reason="max_tokens" if fault == "cut" else "stop")


def observe(start, planned_faults=None):
    asked.clear()
    faults.clear()
    faults.update(planned_faults or {})
    with redirect_stdout(StringIO()) as printed:
        (log,) = start()
    scores = log.results.scores if log.results else []
    return {
        "log": log.location,
        "error": log.error and log.error.message,
        "metrics": {name: metric.value for score in scores for name, metric in score.metrics.items()},
        "links": [line for line in printed.getvalue().splitlines() if line.startswith(site)],
        "asked": len(asked),
    }


def run(planned_faults=None, *, battery=None, **options):
    task_args = {"site": site, "size": 10, **(battery or {})}
    options |= {"model": "mockllm/model", "task_args": task_args, "max_samples": 1}
    return observe(lambda: evaluate("inspect_task.py", **options), planned_faults)


def run_and_retry(**options):
    log = run({8: "fail"}, **options)["log"]
    return observe(lambda: eval_retry(log))


# A retry builds its model again from the log, which cannot hold a function. So the class itself is changed.
MockLLM.generate = generate
outcomes = {
    "plain": run({3: "cut"}),
    "retry": run_and_retry(),
    "retry with a seed": run_and_retry(battery={"release": "starter-1", "seed": 1}, fail_on_error=False),
    "epochs": run({11: "wrong", 12: "wrong"}, epochs=2),
    "limit": run(limit=4),
    "failed sample": run({8: "fail"}, fail_on_error=False),
    "failed and scored sample": run({8: "fail"}, fail_on_error=False, score_on_error=True),
    "all cut off": run(dict.fromkeys(range(1, 11), "cut")),
}
print(json.dumps(outcomes))
