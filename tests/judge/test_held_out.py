from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from mindpixel.core.scoring import wilson
from mindpixel.judge import fitting
from mindpixel.judge.held_out import Call, measure_balanced_accuracy, score_held_out
from tests.support.chats import make_chat, make_chat_pairs


def make_noisy_class(groups, seed):
    """Each witness has words of their own, so a judge that had met them before would always be right."""
    rng, conversations, players = Random(seed), [], []
    for group in range(groups):
        for seat, kind in enumerate(("human", "human", "machine")):
            style = ["".join(rng.choices("abcdefgh", k=4)) for _ in range(6)]
            for judge in range(3):
                conversations.append(make_chat("Well?", " ".join(rng.choices(style, k=12)), witness=kind))
                players.append((f"judge {group} {judge}", f"witness {group} {seat}"))
    return conversations, players


def measure(conversations, players):
    scores = score_held_out(conversations, players)
    calls = [
        Call(witness, chat.witness == "human", score >= 0)
        for chat, (_, witness), score in zip(conversations, players, scores, strict=True)
    ]
    return measure_balanced_accuracy(calls, side_by_side=False)


def test_noise_scores_chance_however_well_each_witness_can_be_recognised():
    results = [measure(*make_noisy_class(8, seed)) for seed in range(10)]
    assert fmean(result.score for result in results) == pytest.approx(0.5, abs=0.07)
    assert all(result.interval[0] < 0.5 < result.interval[1] for result in results)


def test_a_real_difference_is_found_even_when_conversations_repeat():
    conversations = make_chat_pairs(1) * 12
    assert measure(conversations, [(f"judge {row // 2}", row) for row in range(24)]).score == 1


def test_no_judge_and_no_witness_is_on_both_sides_of_a_fold(monkeypatch):
    conversations, players = make_noisy_class(7, 0)
    # A latecomer who met witnesses of two groups joins those groups together.
    players[0] = ("judge 1 0", players[0][1])
    folds, split = [], fitting.split_into_folds
    monkeypatch.setattr(fitting, "split_into_folds", lambda *rows: folds.extend(split(*rows)) or folds)
    score_held_out(conversations, players)
    assert sum(fold.sum() for fold in folds) == len(conversations)
    for fold in folds:
        tested, taught = (
            {player for pair, chosen in zip(players, side, strict=True) if chosen for player in pair}
            for side in (fold, ~fold)
        )
        assert not tested & taught


def test_too_little_data_gives_no_scores():
    conversations, players = make_noisy_class(3, 0)
    assert score_held_out([], []) is None
    assert score_held_out(conversations[:19], players[:19]) is None
    assert score_held_out(conversations, [("one judge", witness) for _, witness in players]) is None
    assert score_held_out([replace(chat, witness="human") for chat in conversations], players) is None


def test_always_saying_a_person_scores_half_and_the_interval_counts_witnesses():
    calls = [Call(witness, witness < 6, True) for witness in range(9) for _ in range(5)]
    result = measure_balanced_accuracy(calls, side_by_side=False)
    assert (result.score, result.people, result.machines, result.interval) == (0.5, 30, 15, wilson(4, 8))
    assert measure_balanced_accuracy(calls, side_by_side=True).effective_size == 3
    assert measure_balanced_accuracy(calls[:30], side_by_side=False) is None
