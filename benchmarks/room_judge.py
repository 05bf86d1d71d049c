"""Measure the artificial judge as a room runs it: cross-validated on one class's conversations.

A class of 78 is simulated as 16 groups of three judges, two people and one machine. Its conversations come
from DATA_DIR/conversations/*.jsonl.gz, or are noise.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, median

from tables import heading, row

from mindpixel.judge.conversations import HUMAN, JUDGE, MACHINE, WITNESS, Conversation, Turn
from mindpixel.judge.held_out import BalancedAccuracy, Call, measure_balanced_accuracy, score_held_out
from mindpixel.judge.transcripts import read_conversations

JUDGES = 3
WITNESSES = (HUMAN, HUMAN, MACHINE)
CLASS_SIZES = {"15": 3, "30": 6, "78": 16}  # The students, and the groups that they make.

# Given the kind of each witness of a class, it returns each one's conversations.
Source = Callable[[Sequence[str], Random], list[list[Conversation]]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--classes", type=int, default=40, help="how many classes to simulate for each row")
    options = parser.parse_args()
    sources: dict[str, Source] = {"noise, with a style for each witness": make_noise}
    for path in sorted(options.data.glob("conversations/*.jsonl.gz")):
        collection = [
            item for item in read_conversations(path) if isinstance(item, Conversation) and item.replies()
        ]
        name = path.name.partition(".")[0]
        sources[name] = draw_from(collection)
        sources[f"{name}, with random labels"] = draw_from(collection, random_labels=True)
    heading("Conversations", "Students", "Mean score", "Interval above 50%", "Interval below 50%", "Time")
    for name, source in sources.items():
        for students, groups in CLASS_SIZES.items():
            try:
                runs = [judge_class(source, groups, Random(seed)) for seed in range(options.classes)]
            except IndexError:
                row(name, students, "Too few conversations", "", "", "")
                continue
            row(
                name,
                students,
                f"{fmean(result.score for result, _ in runs):.1%}",
                f"{sum(result.interval[0] > 0.5 for result, _ in runs)} of {len(runs)}",
                f"{sum(result.interval[1] < 0.5 for result, _ in runs)} of {len(runs)}",
                f"{median(seconds for _, seconds in runs):.2f} s",
            )


def judge_class(source: Source, groups: int, rng: Random) -> tuple[BalancedAccuracy | None, float]:
    """Return the artificial judge's accuracy in one class, and the processor time that it took."""
    kinds = WITNESSES * groups
    conversations, players = [], []
    for witness, chats in enumerate(source(kinds, rng)):
        for judge, chat in enumerate(chats):
            conversations.append(replace(chat, witness=kinds[witness]))
            players.append(((witness // len(WITNESSES), judge), witness))
    started = time.process_time()
    log_odds = score_held_out(conversations, players)
    calls = [
        Call(witness, kinds[witness] == HUMAN, score >= 0)
        for (_, witness), score in zip(players, log_odds, strict=True)
    ]
    return measure_balanced_accuracy(calls, side_by_side=False), time.process_time() - started


def draw_from(collection: Sequence[Conversation], *, random_labels: bool = False) -> Source:
    """Return a source that deals out the collection's conversations, at most one from each of its groups."""

    def draw(kinds: Sequence[str], rng: Random) -> list[list[Conversation]]:
        shuffled = list({chat.group: chat for chat in rng.sample(collection, len(collection))}.values())
        piles = {kind: [chat for chat in shuffled if chat.witness == kind] for kind in (HUMAN, MACHINE)}
        return [[(shuffled if random_labels else piles[kind]).pop() for _ in range(JUDGES)] for kind in kinds]

    return draw


def make_noise(kinds: Sequence[str], rng: Random) -> list[list[Conversation]]:
    """Give each witness words of their own, which say who they are and not what they are."""
    vocabulary = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(2, 7))) for _ in range(200)]

    def make_chat(words: Sequence[str]) -> Conversation:
        replies = [" ".join(rng.choices(words, k=8)) for _ in range(6)]
        turns = [turn for reply in replies for turn in (Turn(JUDGE, "And then?"), Turn(WITNESS, reply))]
        return Conversation("", None, None, (), "", tuple(turns))

    styles = [rng.sample(vocabulary, 12) for _ in kinds]
    return [[make_chat(words) for _ in range(JUDGES)] for words in styles]


if __name__ == "__main__":
    main()
