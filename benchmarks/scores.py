"""Measure how often a result's note appears for simulated takers, and how long a large result takes."""

import argparse
import random
import time
from statistics import median

import numpy as np

from benchmarks.scratch import scratch_site
from benchmarks.tables import heading, row
from mindpixel.core import metrics, scoring
from mindpixel.core.batteries import MAX_WHOLE_SIZE, Mindpixel
from mindpixel.core.leaning import Note, write_note
from mindpixel.machines.base import Prediction

SIZES = (20, 50, 200, 1000)
# A taker's evidence is normal, and higher by its skill on yes questions. It says yes above its threshold.
# Each has a skill, a threshold, and whether it gives probabilities.
TAKERS = {
    "Noise": (0, 0, True),
    "Noise, 88% no": (0, 1.2, True),
    "Noise, 88% no, without probabilities": (0, 1.2, False),
    "AUC 0.73, no lean": (0.87, 0, True),
    "AUC 0.73, 92% no": (0.87, 1.5, True),
}
REPEATS = 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4000, help="how many results to simulate for each cell")
    runs = parser.parse_args().runs
    rng = np.random.default_rng(0)
    heading("Taker: any note (a lean named)", *(f"{size:,} questions" for size in SIZES))
    for name, taker in TAKERS.items():
        cells = []
        for size in SIZES:
            notes = [note for _ in range(runs) if (note := simulate_note(rng, size, *taker))]
            leans = sum(note.text.startswith("A lean") for note in notes)
            cells.append(f"{len(notes) / runs:.1%} ({leans / runs:.1%})")
        row(name, *cells)
    with scratch_site(MINDPIXEL_RATE_LIMITS="off"):
        time_large_results()


def simulate_note(
    rng: np.random.Generator, size: int, skill: float, threshold: float, has_probabilities: bool
) -> Note | None:
    key = np.arange(size) < size / 2
    evidence = rng.normal(size=size) + skill * (key - 0.5) - threshold
    answers = metrics.to_numbers(evidence > 0)
    probabilities = 1 / (1 + np.exp(-evidence)) if has_probabilities else np.full(size, np.nan)
    above_chance = metrics.chance_p_value(key, answers) <= scoring.TAIL
    return write_note(key, answers, probabilities, above_chance=above_chance)


def time_large_results() -> None:
    """Print the processor time of the page and the document of a whole release of the largest size."""
    from django.test import Client

    from mindpixel.core.battery_request import BatteryRequest
    from mindpixel.mist.actions import drawing, grading, releases

    heading(f"{MAX_WHOLE_SIZE:,} items with probabilities", "Page", "Document")
    for name, period in (("unbalanced", 3), ("pairs", 2)):
        items = [
            Mindpixel(f"Is {n} a number?", n % period == 0, f"topic {n // 500}", "en", "imported")
            for n in range(MAX_WHOLE_SIZE)
        ]
        if name == "pairs":
            items = [item._replace(pair=str(n // 2)) for n, item in enumerate(items)]
        releases.create_release(name, items)
        battery = drawing.draw_battery(BatteryRequest(release=name, whole=True))
        chances = [random.random() for _ in items]
        answers = [(n, Prediction(chance > 0.5, chance)) for n, chance in enumerate(chances, 1)]
        result = grading.grade_battery(battery=battery, answers=answers)
        cells = []
        for path in (result.get_absolute_url(), f"/api/v1/results/{result.pk}"):
            times = []
            for _ in range(REPEATS):
                started = time.process_time()
                assert Client(SERVER_NAME="127.0.0.1").get(path).status_code == 200
                times.append(time.process_time() - started)
            cells.append(f"{1000 * median(times):.0f} ms (first {1000 * times[0]:.0f} ms)")
        row(name.capitalize(), *cells)


if __name__ == "__main__":
    main()
