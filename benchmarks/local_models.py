"""Run `--hf` beside lm-evaluation-harness, on the same model, prompt and questions.

Loading the model is left out of both times. The harness is timed twice. Its task in examples/ adds two
spellings of each answer, as Mindpixel does. One spelling is the least work that it can be given.
"""

import argparse
import csv
import logging
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lm_eval import evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM

from examples.lm_eval.mist import STARTER, says_yes
from mindpixel.machines.backends import DEFAULT_BATCH_SIZE, build_machine
from mindpixel.machines.base import split_answer

TASK_FOLDER = Path(__file__).parents[1] / "examples" / "lm_eval"
MODELS = ("google/flan-t5-base", "HuggingFaceTB/SmolLM2-135M-Instruct")


def time_call(function: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    value = function()
    return time.perf_counter() - started, value


def load_harness_model(name: str, *, device: str, dtype: str) -> HFLM:
    is_seq2seq = AutoConfig.from_pretrained(name).is_encoder_decoder
    loader = AutoModelForSeq2SeqLM if is_seq2seq else AutoModelForCausalLM
    model = loader.from_pretrained(name, dtype=dtype).to(device)
    # lm-eval 0.4.13 ties a loaded model's weights again, which overwrites flan-t5's output layer.
    model.config.tie_word_embeddings = False
    return HFLM(model, batch_size=DEFAULT_BATCH_SIZE)


def run_harness(model: HFLM, questions: Path, *, spellings: int) -> tuple[float, list[bool]]:
    """Return the seconds that the harness takes, and its answers."""
    manager = TaskManager(include_path=TASK_FOLDER, include_defaults=False, metadata={"questions": questions})
    tasks = manager.load("mist")
    config = tasks["tasks"]["mist"].config
    config.doc_to_choice = config.doc_to_choice[: 2 * spellings]
    has_template = bool(model.tokenizer.chat_template)
    seconds, output = time_call(
        lambda: evaluate(model, tasks, bootstrap_iters=0, apply_chat_template=has_template)
    )
    samples = sorted(output["samples"]["mist"], key=lambda sample: sample["doc_id"])
    return seconds, [says_yes(sample["filtered_resps"]) for sample in samples]


def compare(name: str, rows: list[dict[str, str]], questions: Path) -> None:
    machine = build_machine({"hf": name}, notify=lambda message: None)
    settings = machine.describe()["settings"]
    harness = load_harness_model(name, device=settings["device"], dtype=settings["dtype"])
    texts = dict(enumerate(row["question"] for row in rows))
    seconds, answers = time_call(lambda: dict(machine.answer_questions(texts)))
    replies = [split_answer(answers[index])[0] for index in texts]
    print(f"{name}: {len(rows)} questions, {seconds / len(rows):.3f} s each")
    for spellings in (2, 1):
        harness_seconds, harness_replies = run_harness(harness, questions, spellings=spellings)
        same = sum(ours == theirs for ours, theirs in zip(replies, harness_replies, strict=True))
        print(
            f"  lm-eval with {2 * spellings} choices: {same / len(rows):.1%} the same answers, "
            f"and Mindpixel is {harness_seconds / seconds:.2f} times as fast"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--size", type=int, default=200, help="the number of starter questions")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    with STARTER.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[: options.size]
    with tempfile.TemporaryDirectory() as folder:
        questions = Path(folder) / "questions.csv"
        with questions.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        for name in options.models:
            compare(name, rows, questions)


if __name__ == "__main__":
    main()
