"""Measure the lexicon: what it costs to build, and how well PMI-IR answers.

DATA_DIR has text/simplewiki.jsonl.gz (WikiExtractor's JSON lines), text/wordnet_synonyms.jsonl (word, choices
and answer on each line) and questions/mist-study-50.csv (question,answer). Peak memory needs Linux or macOS.
"""

import argparse
import csv
import gzip
import json
import os
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import mindpixel
from mindpixel.core.scoring import wilson
from mindpixel.lexicon import pmi
from mindpixel.lexicon.lsa import load_lsa_space
from mindpixel.lexicon.storage import FILE_NAME, Lexicon, load_lexicon

STARTER = Path(mindpixel.__file__).parent / "corpus" / "starter-1.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--repeats", type=int, default=3, help="copies of the corpus in the second build")
    options = parser.parse_args()
    corpus = options.data / "text" / "simplewiki.jsonl.gz"
    synonyms = options.data / "text" / "wordnet_synonyms.jsonl"
    study = options.data / "questions" / "mist-study-50.csv"
    for path in (corpus, synonyms, study):
        if not path.is_file():
            parser.error(f"there is no {path}")
    with TemporaryDirectory() as folder:
        lexicon = measure_cost(corpus, Path(folder), options.repeats)
    print_score("Synonyms (chance 25%)", mark_synonyms(lexicon, synonyms))
    for path in (STARTER, study):
        print_score(f"MIST, {path.stem} (chance 50%)", mark_questions(lexicon, path))


def measure_cost(corpus: Path, folder: Path, repeats: int) -> Lexicon:
    """Print the time and memory that building and loading take, and return the lexicon."""
    start = time.perf_counter()
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)["text"].split()
    reading_seconds = time.perf_counter() - start
    seconds, peak = time_build([corpus], folder / "once")
    ratio = seconds / reading_seconds
    print(f"Build: {seconds:.1f} s, {ratio:.0f} times reading and splitting ({reading_seconds:.2f} s)")
    print(f"Peak memory: {peak:.0f} MB")
    copies = [shutil.copyfile(corpus, folder / f"{number}.gz") for number in range(repeats)]
    seconds, repeated_peak = time_build(copies, folder / "repeated")
    print(f"{repeats} copies: {seconds:.1f} s, {repeated_peak:.0f} MB ({repeated_peak / peak:.2f} times)")
    # The lexicon is loaded last, because a child process starts with its parent's peak memory.
    start = time.perf_counter()
    lexicon = load_lexicon(folder / "once")
    lexicon.find_word_id("word")
    size = (folder / "once" / FILE_NAME).stat().st_size
    print(f"Load: {time.perf_counter() - start:.2f} s for {size / 1e6:.0f} MB")
    start = time.perf_counter()
    load_lsa_space(folder / "once")
    print(f"Load LSA: {time.perf_counter() - start:.2f} s")
    print(json.dumps(lexicon.description), json.dumps(lexicon.about["lsa"]))
    print(f"{len(lexicon.arrays['counts']):,} pairs, threshold {lexicon.arrays['threshold'][0]:.2f} bits")
    return lexicon


def time_build(files: Sequence[Path], home: Path) -> tuple[float, float]:
    """Run the real command in a process of its own, and return its seconds and its peak megabytes."""
    command = [sys.executable, "-m", "mindpixel", "lexicon", "build", *map(str, files)]
    start = time.perf_counter()
    process = os.posix_spawn(
        sys.executable,
        command,
        {**os.environ, "MINDPIXEL_HOME": str(home)},
        file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)],
    )
    _, status, usage = os.wait4(process, 0)
    if status:
        sys.exit("The build failed.")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def mark_synonyms(lexicon: Lexicon, path: Path) -> list[bool | None]:
    """Return whether each answer was correct, or None where the corpus gave no evidence."""
    marks: list[bool | None] = []
    for question in map(json.loads, path.read_text("utf-8").splitlines()):
        ranked = pmi.rank_synonyms(lexicon, question["word"], question["choices"])
        marks.append(ranked[0][0] == question["answer"] if ranked else None)
    return marks


def mark_questions(lexicon: Lexicon, path: Path) -> list[bool | None]:
    """Return whether each answer was correct, or None where the corpus gave no evidence."""
    with path.open(encoding="utf-8", newline="") as file:
        pairs = [
            (pmi.answer_question(lexicon, row["question"]), row["answer"]) for row in csv.DictReader(file)
        ]
    return [None if answer is None else answer == (key == "yes") for answer, key in pairs]


def print_score(title: str, marks: Sequence[bool | None]) -> None:
    correct, unanswered = marks.count(True), marks.count(None)
    line = f"{title}: {format_share(correct, len(marks))}; no evidence {unanswered}"
    if unanswered < len(marks):
        line += f"; of the rest {format_share(correct, len(marks) - unanswered)}"
    print(line)


def format_share(correct: int, size: int) -> str:
    low, high = wilson(correct, size)
    return f"{correct}/{size} = {correct / size:.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    main()
