"""Measure the reader of free text: its misread and unreadable replies, and its time on hostile input.

REPLIES is a gzipped JSON Lines file. Each row's `answer` is the reply of a model that was asked to reason and
then to close with "So the answer is yes" or "So the answer is no". That closing sentence is the key.
"""

import argparse
import gzip
import json
import re
import runpy
import time
from collections.abc import Callable
from pathlib import Path

from tables import heading, row

from mindpixel.core import answers

Reader = Callable[[str], bool | None]

CLOSING_SENTENCE = re.compile(r"\bthe answer is\W{1,6}(yes|no)\W*\Z", re.IGNORECASE)
HOSTILE_BYTES = 2_000_000
HOSTILE_PIECES = (
    *("a", " ", "\n", ".", "yes. ", "yes, ", "no\n", "Is it? Yes. ", "answer to ", "the statement ", "so "),
    *(
        "Answer: yes. Answer: no. ",
        "yes or ",
        "<think>",
        "<think>a</think>",
        "<answer>",
        '{"',
        '{"a":',
        "{'a':'",
    ),
    *("\nQuestion: ", "\\boxed{", "是，", "\u0301\u0316", "\ufdfa"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path, metavar="REPLIES")
    parser.add_argument("--beside", type=Path, metavar="FILE", help="also measure this copy of answers.py")
    options = parser.parse_args()
    modules = [runpy.run_path(options.beside), vars(answers)] if options.beside else [vars(answers)]
    readers = {module["READER_VERSION"]: module["read_answer"] for module in modules}
    with gzip.open(options.replies, "rt", encoding="utf-8") as lines:
        replies = [json.loads(line)["answer"] for line in lines]
    measure_readings(readers, replies)
    measure_hostile_input(readers)


def measure_readings(readers: dict[str, Reader], replies: list[str]) -> None:
    """Print the counts for the first third of the replies, which is for development, and for the rest."""
    heading(
        "Replies", "Version", "With a key", "Misread", "Unreadable", "With no key", "Of those, read", "Each"
    )
    third = len(replies) // 3
    for name, part in (("First third", replies[:third]), ("The rest", replies[third:])):
        closings = map(CLOSING_SENTENCE.search, part)
        keys = [closing[1].lower() == "yes" if closing else None for closing in closings]
        for version, read in readers.items():
            start = time.process_time()
            pairs = list(zip(keys, map(read, part), strict=True))
            seconds = (time.process_time() - start) / len(part)
            keyed = [(key, reading) for key, reading in pairs if key is not None]
            misread = sum(reading not in (key, None) for key, reading in keyed)
            unreadable = sum(reading is None for _, reading in keyed)
            read_without_key = sum(key is None and reading is not None for key, reading in pairs)
            counts = (len(keyed), misread, unreadable, len(part) - len(keyed), read_without_key)
            row(name, version, *(f"{count:,}" for count in counts), f"{seconds * 1000:.2f} ms")


def measure_hostile_input(readers: dict[str, Reader]) -> None:
    """Print the time for one piece of text repeated. If it is linear, a quarter takes a quarter as long."""
    heading("Repeated", *(f"Version {version}: 0.5 MB, 2 MB" for version in readers))
    for piece in HOSTILE_PIECES:
        reply = piece * (HOSTILE_BYTES // len(piece.encode()))
        texts = (reply[: len(reply) // 4], reply)
        cells = [", ".join(time_reading(read, text) for text in texts) for read in readers.values()]
        row(f"`{piece!a}`", *cells)


def time_reading(read: Reader, reply: str) -> str:
    start = time.process_time()
    read(reply)
    return f"{time.process_time() - start:.2f} s"


if __name__ == "__main__":
    main()
