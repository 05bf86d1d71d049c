"""Measure the consensus model beside its peers: accuracy, calibration, attacks and speed.

DATA_DIR has a folder for each data set, with votes.csv (item,voter,answer) and truth.csv (item,answer). It
may also hold peers.csv (method,set,accuracy,brier) and agreement.json (reference values). crowd-kit is run if
it is installed: pip install -r benchmarks/requirements.txt
"""

import argparse
import csv
import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindpixel.core import agreement, consensus

Floats = NDArray[np.float64]

OURS, MAJORITY, CROWD_KIT, EBCC = "Mindpixel", "majority", "crowd-kit", "EBCC (read)"
# The share of all votes that the attackers cast.
ATTACK_SHARE = 0.6
KNOWN_SHARE = 0.05
VOTES_PER_ATTACKER = (100, 20, 5)
# Each attack, and the share of items whose answer is known during it.
ATTACKS = {"random": 0.0, "always-yes": KNOWN_SHARE, "always-wrong": KNOWN_SHARE}
# Items, votes on each, voters, and the spread of the items' difficulty.
SHAPES = (
    (100_000, 10, 2_000, 0.0),
    (200_000, 5, 10_000, 0.0),
    (200_000, 5, 50_000, 0.0),
    (100_000, 10, 2_000, 0.8),
    (100_000, 10, 100, 0.8),
)


@dataclass(frozen=True)
class Crowd:
    """Votes as parallel arrays, with each item's true answer and the known answers given to a method."""

    items: NDArray[np.int64]
    voters: NDArray[np.int64]
    answers: NDArray[np.bool_]
    truth: NDArray[np.int8]  # -1 where the data set has none
    known: NDArray[np.int8]


# A method prepares its input and returns the fit, so that only the fit is timed.
Method = Callable[[Crowd], Callable[[], Floats]]


def prepare_mindpixel(crowd: Crowd) -> Callable[[], Floats]:
    votes = crowd.items, crowd.voters, crowd.answers
    n_items, n_voters = len(crowd.truth), int(crowd.voters.max()) + 1
    return lambda: consensus.fit(*votes, n_items=n_items, n_voters=n_voters, known=crowd.known).probability


def prepare_majority(crowd: Crowd) -> Callable[[], Floats]:
    """Use the share of yes, with one vote added to each side so that three votes are not a certainty."""
    return lambda: (np.bincount(crowd.items, crowd.answers) + 1) / (np.bincount(crowd.items) + 2)


def load_crowd_kit() -> Method | None:
    """Return crowd-kit's Dawid-Skene method, or None if it is not installed."""
    try:
        import pandas as pd  # type: ignore[import-untyped,unused-ignore]
        from crowdkit.aggregation import DawidSkene  # type: ignore[import-not-found,unused-ignore]
    except ImportError:
        return None

    def prepare(crowd: Crowd) -> Callable[[], Floats]:
        table = pd.DataFrame(
            {"task": crowd.items, "worker": crowd.voters, "label": crowd.answers.astype(int)}
        )
        anchors = np.flatnonzero(crowd.known >= 0)
        labels = pd.Series(crowd.known[anchors].astype(int), index=anchors) if len(anchors) else None
        return lambda: DawidSkene().fit_predict_proba(table, labels)[1].sort_index().to_numpy()

    return prepare


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def load_crowd(folder: Path) -> Crowd:
    votes = read_rows(folder / "votes.csv")
    names, items = np.unique([row["item"] for row in votes], return_inverse=True)
    _, voters = np.unique([row["voter"] for row in votes], return_inverse=True)
    true_answers = {row["item"]: row["answer"] == "yes" for row in read_rows(folder / "truth.csv")}
    truth = np.array([true_answers.get(name, -1) for name in names], dtype=np.int8)
    return Crowd(
        items, voters, np.array([row["answer"] == "yes" for row in votes]), truth, np.full_like(truth, -1)
    )


def score_method(method: Method, crowd: Crowd) -> tuple[float, float]:
    """Return the accuracy in percent and the Brier score, on the items whose answer was not given.

    A probability of exactly one half counts as half right.
    """
    scored = (crowd.truth >= 0) & (crowd.known < 0)
    probability, truth = method(crowd)()[scored], crowd.truth[scored]
    right = np.where(probability == 0.5, 0.5, (probability > 0.5) == truth)
    return float(100 * right.mean()), float(((probability - truth) ** 2).mean())


def add_known_answers(crowd: Crowd, share: float, seed: int) -> Crowd:
    """Return the crowd with the true answer known for a random share of its items."""
    items_with_truth = np.flatnonzero(crowd.truth >= 0)
    chosen = np.random.default_rng([seed, 0]).choice(
        items_with_truth, round(share * len(items_with_truth)), replace=False
    )
    known = np.full_like(crowd.truth, -1)
    known[chosen] = crowd.truth[chosen]
    return replace(crowd, known=known)


def add_attackers(crowd: Crowd, attack: str, votes_each: int, seed: int) -> Crowd:
    """Return the crowd with enough hostile voters added to cast `ATTACK_SHARE` of all votes."""
    rng = np.random.default_rng([seed, 1])
    votes_each = min(votes_each, len(crowd.truth))
    n_attackers = round(len(crowd.items) * ATTACK_SHARE / (1 - ATTACK_SHARE) / votes_each)
    items = np.concatenate(
        [rng.choice(len(crowd.truth), votes_each, replace=False) for _ in range(n_attackers)]
    )
    voters = crowd.voters.max() + 1 + np.repeat(np.arange(n_attackers), votes_each)
    answers = {
        "random": rng.random(len(items)) < 0.5,
        "always-yes": np.ones(len(items), dtype=bool),
        "always-wrong": crowd.truth[items] == 0,
    }[attack]
    return replace(
        crowd,
        items=np.concatenate([crowd.items, items]),
        voters=np.concatenate([crowd.voters, voters]),
        answers=np.concatenate([crowd.answers, answers]),
    )


def simulate_crowd(n_items: int, per_item: int, n_voters: int, difficulty: float) -> Crowd:
    """Simulate voters who are right on 55% to 95% of typical items.

    `difficulty` is the spread of the items' difficulty. Above 0, it makes the voters' errors correlated.
    """
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=n_items, dtype=np.int8)
    items = np.repeat(np.arange(n_items), per_item)
    # Steps that add up to less than one lap give each item distinct voters.
    steps = rng.integers(1, n_voters // per_item, size=(n_items, per_item)).cumsum(axis=1)
    voters = ((rng.integers(n_voters, size=(n_items, 1)) + steps) % n_voters).ravel()
    accuracy = rng.uniform(0.55, 0.95, n_voters)
    clarity = 2.0 * truth - 1 + difficulty * rng.normal(size=n_items)
    answers = rng.logistic(size=len(items)) < np.log(accuracy / (1 - accuracy))[voters] * clarity[items]
    return Crowd(items, voters, answers, truth, np.full_like(truth, -1))


def print_row(name: str, cells: Iterable[Any], number_format: str = "") -> None:
    print(f"{name:<52}" + "".join(f"{format(cell, number_format):>13}" for cell in cells), flush=True)


def print_quality(sets: dict[str, Crowd], methods: dict[str, Method], peers: Path) -> None:
    scores = {
        name: [score_method(method, crowd) for crowd in sets.values()] for name, method in methods.items()
    }
    ebcc_rows = (
        {row["set"]: row for row in read_rows(peers) if row["method"] == "EBCC"} if peers.exists() else {}
    )
    if ebcc_rows.keys() >= sets.keys():
        scores[EBCC] = [
            (100 * float(ebcc_rows[name]["accuracy"]), float(ebcc_rows[name]["brier"])) for name in sets
        ]
        print("EBCC is not run: its figures are read from peers.csv.")
    else:
        print("Skipping EBCC: no peers.csv lists it for every set.")
    table = np.array(list(scores.values()))
    for title, figures, number_format in (
        ("Accuracy, %", table[..., 0], ".2f"),
        ("Brier score", table[..., 1], ".4f"),
    ):
        print()
        print_row(title, scores)
        for name, cells in zip(sets, figures.T, strict=True):
            print_row(f"  {name}", cells, number_format)
        print_row("  mean", figures.mean(axis=1), number_format)


def print_attack_losses(sets: dict[str, Crowd], methods: dict[str, Method], seeds: int) -> None:
    print()
    print_row(f"Points lost when added voters cast {ATTACK_SHARE:.0%} of votes", methods)
    for attack, known_share in ATTACKS.items():
        trials = [
            (add_known_answers(crowd, known_share, seed), seed)
            for crowd in sets.values()
            for seed in range(seeds)
        ]
        before = np.mean(
            [[score_method(method, crowd)[0] for method in methods.values()] for crowd, _ in trials], axis=0
        )
        for votes_each in VOTES_PER_ATTACKER:
            crowds = (add_attackers(crowd, attack, votes_each, seed) for crowd, seed in trials)
            after = np.mean(
                [[score_method(method, crowd)[0] for method in methods.values()] for crowd in crowds], axis=0
            )
            print_row(f"  {attack}, {votes_each} votes each, {known_share:.0%} known", before - after, ".2f")


def measure_cpu_seconds(run: Callable[[], Floats]) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def print_speed(peer: Method | None) -> None:
    print()
    print_row(
        "CPU seconds to fit 1M simulated votes, best of 3", [OURS, CROWD_KIT, "ratio"] if peer else [OURS]
    )
    for shape in SHAPES:
        crowd = simulate_crowd(*shape)
        times = [
            min(measure_cpu_seconds(method(crowd)) for _ in range(3))
            for method in (prepare_mindpixel, peer)
            if method
        ]
        cells = [f"{seconds:.3f}" for seconds in times] + ([f"{times[1] / times[0]:.0f}x"] if peer else [])
        errors = "correlated" if shape[3] else "independent"
        print_row(f"  {shape[0]:,} items, {shape[2]:,} voters, {errors} errors", cells)


def print_agreement_check(sets: dict[str, Crowd], path: Path) -> None:
    """Print the largest difference between our agreement statistics and the reference values."""
    if not path.exists():
        print("\nSkipping the agreement check: there is no agreement.json.")
        return
    reference = json.loads(path.read_text(encoding="utf-8"))
    cases = [(table["counts_item_by_category"], table) for table in reference["tables"].values()]
    for name in sets.keys() & reference["sets"].keys():
        crowd = sets[name]
        counts = [np.bincount(crowd.items, crowd.answers == answer) for answer in (False, True)]
        cases.append((np.column_stack(counts), reference["sets"][name]))
    largest = max(
        abs(getattr(agreement.measure(counts), statistic).value - expected[statistic])
        for counts, expected in cases
        for statistic in ("fleiss_kappa", "krippendorff_alpha", "gwet_ac1")
    )
    print(f"\nLargest difference from agreement.json, over {len(cases)} tables: {largest:.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data_dir", type=Path, metavar="DATA_DIR")
    parser.add_argument("--seeds", type=int, default=5, help="trials of each attack on each set (default 5)")
    options = parser.parse_args()
    sets = {
        path.parent.name: load_crowd(path.parent) for path in sorted(options.data_dir.glob("*/votes.csv"))
    }
    if not sets:
        parser.error(f"no folder in {options.data_dir} has a votes.csv")
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")

    methods: dict[str, Method] = {OURS: prepare_mindpixel, MAJORITY: prepare_majority}
    if peer := load_crowd_kit():
        methods[CROWD_KIT] = peer
    else:
        print("crowd-kit is not installed: skipping its columns and the speed ratio.")
        print("To add them: pip install -r benchmarks/requirements.txt")
    print_quality(sets, methods, options.data_dir / "peers.csv")
    print_attack_losses(sets, methods, options.seeds)
    print_speed(peer)
    print_agreement_check(sets, options.data_dir / "agreement.json")


if __name__ == "__main__":
    main()
