"""Measure `mindpixel compare`: its intervals and tests on simulated models, and its speed on real ones.

DATA_DIR has answers.csv.gz (model,item,answer,probability), statements.csv (id,question,answer,topic) and
published.csv (model,accuracy). Without it, only the simulations run.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import binomtest
from tables import heading, row

from mindpixel.comparing import differences

# The number of units, the questions in each, and the two models' accuracies.
COVERAGE_CASES = (
    (20, 1, 0.7, 0.7),
    (50, 1, 0.8, 0.6),
    (50, 1, 0.98, 0.9),
    (200, 1, 0.75, 0.7),
    (4407, 1, 0.8, 0.78),
    (25, 2, 0.8, 0.6),
    (300, 2, 0.75, 0.7),
)
# The number of equally good models, the number of units, and the questions in each.
NOISE_CASES = ((3, 200, 1), (10, 200, 1), (25, 200, 1), (10, 150, 2))


def simulate(rng: np.random.Generator, accuracies: list[float], units: int, size: int) -> NDArray[np.int64]:
    """Return which questions each model gets right, by model, unit and question.

    Some units are harder for every model, and a model's answers to the halves of a pair go together.
    """
    models = len(accuracies)
    noise = (
        np.sqrt(0.4) * rng.normal(size=(1, units, 1))
        + np.sqrt(0.4) * rng.normal(size=(models, units, 1))
        + np.sqrt(0.2) * rng.normal(size=(models, units, size))
    )
    return (noise < ndtri(accuracies)[:, None, None]).astype(np.int64)


def measure_coverage(rng: np.random.Generator, trials: int) -> None:
    heading("Set", "Accuracies", "Coverage", "If pairs were ignored")
    for units, size, first, second in COVERAGE_CASES:
        covered = np.zeros(2)
        for _ in range(trials):
            gaps = np.subtract(*simulate(rng, [first, second], units, size))
            by_unit = differences.estimate_difference(gaps.sum(axis=1), np.full(units, size))
            by_question = differences.estimate_difference(gaps.ravel(), np.full(gaps.size, 1))
            covered += [
                estimate.low <= first - second <= estimate.high for estimate in (by_unit, by_question)
            ]
        shares = [f"{count / trials:.1%}" for count in covered]
        row(describe_set(units, size), f"{first:.0%}, {second:.0%}", shares[0], shares[1] if size > 1 else "")


def measure_false_findings(rng: np.random.Generator, trials: int) -> None:
    heading("Equal models", "Set", "Any false finding", "Without Holm's correction")
    for models, units, size in NOISE_CASES:
        findings = np.zeros(2)
        for _ in range(trials):
            scores = simulate(rng, [0.7] * models, units, size).sum(axis=2)
            p_values = [differences.compute_p_value(a - b) for a, b in combinations(scores, 2)]
            findings += [min(differences.adjust_by_holm(p_values)) < 0.05, min(p_values) < 0.05]
        row(models, describe_set(units, size), *(f"{count / trials:.1%}" for count in findings))


def describe_set(units: int, size: int) -> str:
    return f"{units:,} {'pairs' if size > 1 else 'questions'}"


def measure_real_models(folder: Path) -> None:
    """Run the whole command once, and check its output against the published accuracies and SciPy."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [folder / "answers.csv.gz", "--key", folder / "statements.csv", "--json"]
        arguments += ["--table", f"{scratch}/table.tex", "--figure", f"{scratch}/figure.svg"]
        document = json.loads(
            subprocess.check_output([sys.executable, "-m", "mindpixel", "compare", *arguments])
        )
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    with (folder / "published.csv").open(encoding="utf-8") as file:
        published = {line["model"]: float(line["accuracy"]) for line in csv.DictReader(file)}
    accuracies = {model["name"]: model["accuracy"] for model in document["models"]}
    accuracy_gap = max(abs(accuracies[name] - accuracy) for name, accuracy in published.items())
    p_value_gap = max(
        abs(pair["p_value"] - binomtest(pair["only_a"], pair["only_a"] + pair["only_b"]).pvalue)
        for pair in document["differences"]
    )
    heading("Models", "Questions", "CPU seconds", "Largest gap to published", "Largest gap to SciPy's p")
    seconds = usage.ru_utime + usage.ru_stime
    row(len(accuracies), f"{document['n']:,}", f"{seconds:.1f}", f"{accuracy_gap:.0e}", f"{p_value_gap:.0e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA_DIR")
    parser.add_argument("--trials", type=int, default=2000)
    options = parser.parse_args()
    if options.data:
        measure_real_models(options.data)
    rng = np.random.default_rng(1)
    measure_coverage(rng, options.trials)
    measure_false_findings(rng, options.trials)


if __name__ == "__main__":
    main()
