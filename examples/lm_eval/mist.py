"""The functions that mist.yaml names. They need lm-evaluation-harness, and not Mindpixel."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import datasets
import numpy as np

STARTER = Path(__file__).parents[2] / "mindpixel" / "corpus" / "starter-1.csv"


def load_questions(questions: str | Path = STARTER, **_: Any) -> dict[str, datasets.Dataset]:
    """Read a CSV file with the columns question and answer. Name it with --metadata '{"questions": FILE}'."""
    with Path(questions).open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["answer"] in ("yes", "no")]
    return {"test": datasets.Dataset.from_list(rows)}


def says_yes(results: Sequence[tuple[float, bool]]) -> bool:
    """Return whether the spellings of yes are more likely than those of no. The choices alternate."""
    log_likelihoods = [log_likelihood for log_likelihood, _ in results]
    return bool(np.logaddexp.reduce(log_likelihoods[::2]) > np.logaddexp.reduce(log_likelihoods[1::2]))


def score_answer(row: Mapping[str, str], results: Sequence[tuple[float, bool]]) -> dict[str, float]:
    return {"acc": float(says_yes(results) == (row["answer"] == "yes"))}
