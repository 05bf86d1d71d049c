import math
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from mindpixel.core.errors import Refusal
from mindpixel.judge import training
from mindpixel.judge.features import FEATURES, measure_features
from mindpixel.judge.fitting import fit_calibrated_regression
from mindpixel.judge.folds import number_groups, split_into_folds
from mindpixel.judge.lsa import LsaJudge
from mindpixel.judge.trained import Score, TrainedJudge, load_trained_judge, save_trained_judge
from mindpixel.lexicon.archives import unpack_strings
from tests.support.chats import make_chat, make_chat_pairs

HUMAN = make_chat("Is snow cold?", "lol dunno mate", "Do dogs bark?", "haha yeah tbh")
MACHINE = make_chat("Is snow cold?", "Indeed. Snow is cold.", "Do dogs bark?", "That is correct. Certainly.")


def train(conversations, lsa_judge=None):
    return training.train_judge(
        conversations, lsa_judge, files=["a.jsonl"], now=datetime(2030, 1, 2, tzinfo=UTC)
    )


@pytest.fixture(scope="module")
def judge():
    return train(make_chat_pairs(20))


def test_features_on_a_worked_conversation():
    conversation = make_chat(
        "Is snow cold here?", "snow is lovely , no?", "Why?", "Sooo white!", "Why?", "Sooo white!"
    )
    values = dict(zip(FEATURES, measure_features(conversation, 0.25), strict=True))
    expected = {
        "repeats": 1 / 3,
        "capital": 2 / 3,
        "questions": 1 / 3,
        "playful": 2 / 3,
        "loose_marks": 1 / 3,
    }
    expected |= {"overlap": 0.5, "echo": 0, "opens": 0, "runs": 0, "commas": math.sqrt(1 / 8), "lsa": 0.25}
    assert {name: values[name] for name in expected} == pytest.approx(expected)
    assert math.isnan(values["variety"])


def test_it_tells_new_witnesses_apart_and_says_why(judge):
    human, machine = judge.score(HUMAN, None), judge.score(MACHINE, None)
    assert machine.human < 0.2
    assert human.human > 0.8
    assert len(human.reasons) == 5
    assert machine.reasons[0][0].startswith("spelling and wording")
    assert machine.reasons[0][1] < 0
    assert any("“dunno”" in reason and part > 0 for reason, part in human.reasons)
    assert judge.description == {
        "files": ["a.jsonl"],
        "human": 20,
        "machine": 20,
        "trained_at": "2030-01-02T00:00:00+00:00",
    }


def test_scoring_repeats_the_arithmetic_of_training(lsa_judge):
    conversations = make_chat_pairs(8)
    data = training.build_training_data(conversations, lsa_judge)[0]
    judge = train(conversations, lsa_judge)
    expected = 1 / (1 + np.exp(-fit_calibrated_regression(data).predict_log_odds(data)))
    assert [judge.score(conversation, lsa_judge).human for conversation in conversations] == pytest.approx(
        expected
    )


def test_only_the_words_are_scored(judge):
    labelled = replace(HUMAN, id="bot", witness="machine", agent="gpt", verdicts=("machine",), group="bots")
    masked = make_chat("Is snow cold?", "lol <NAME> dunno mate", "Do dogs bark?", "haha yeah tbh <URL>")
    assert judge.score(labelled, None) == judge.score(masked, None) == judge.score(HUMAN, None)


@pytest.mark.parametrize("texts", [(), ("Hi?",), ("Hi?", " <NAME> ")], ids=["empty", "no reply", "mask"])
def test_a_silent_witness_has_no_score(judge, texts):
    assert judge.score(make_chat(*texts), None) == Score(None, [])


@pytest.mark.parametrize("reply", ["?", "水", "😀"])
def test_any_reply_has_a_score(judge, reply):
    assert 0 < judge.score(make_chat("", reply), None).human < 1


def test_it_knows_its_training_under_another_name(judge):
    assert judge.trained_on(replace(make_chat_pairs(20)[3], id="new", group="new", witness=None))
    assert not judge.trained_on(replace(HUMAN, id="human-3"))


def test_a_model_holds_nothing_rare_and_no_numbers():
    secrets = [make_chat(f"Who {n}?", "zqxv 5551234", witness="human", group="one") for n in range(4)]
    numbers = [make_chat(f"Pin {n}?", "it is 8642", witness="human", id=f"p{n}") for n in range(4)]
    ngrams = unpack_strings(train(make_chat_pairs(6) + secrets + numbers).arrays["ngrams"])
    assert "0000" in ngrams
    assert ngrams == sorted(ngrams)
    assert not set("zqx123456789") & set("".join(ngrams))


def test_one_small_room_is_enough_and_gives_no_certainty():
    judge = train(make_chat_pairs(6, group="room"))
    assert 0.02 < judge.score(MACHINE, None).human < 0.5 < judge.score(HUMAN, None).human < 0.98


def test_the_least_training_has_no_common_ngrams():
    conversations = [make_chat("?", text, witness=("human", "machine")[text > "b"]) for text in "abcd"]
    assert 0.2 < train(conversations).score(HUMAN, None).human < 0.8


def test_repeats_and_silence_do_not_count_as_training():
    with pytest.raises(Refusal, match="these are 1 and 1"):
        train([*make_chat_pairs(1), *make_chat_pairs(1), make_chat("Hi?", witness="human"), HUMAN])


def test_without_its_lexicon_it_scores_as_if_trained_without(judge, lsa_judge):
    with_lsa = train(make_chat_pairs(20), lsa_judge)
    other_lsa_judge = LsaJudge(replace(lsa_judge.space, checksum="other"))
    assert with_lsa.score(HUMAN, lsa_judge).human != with_lsa.score(HUMAN, None).human
    assert with_lsa.score(HUMAN, other_lsa_judge) == with_lsa.score(HUMAN, None)
    assert with_lsa.score(HUMAN, None).human == pytest.approx(judge.score(HUMAN, lsa_judge).human)
    assert with_lsa.notice(lsa_judge) == judge.notice(None) == judge.notice(lsa_judge) == ""
    assert "not here" in with_lsa.notice(None)
    assert "replaced" in with_lsa.notice(other_lsa_judge)


def test_witnesses_that_are_alike_get_even_odds():
    probabilities = training.cross_validate(make_chat_pairs(40, alike=True), None)
    assert np.mean([abs(probability - 0.5) for _, probability in probabilities]) < 0.1


def test_folds_keep_groups_and_copies_together_and_leave_both_kinds():
    conversations = [
        make_chat("?", text, group=group) for text, group in zip("abbcde", "112345", strict=True)
    ]
    groups, is_human = number_groups(conversations), np.array([1, 1, 1, 1, 0, 0], bool)
    assert groups.tolist() == [0, 0, 0, 1, 2, 3]
    folds = list(split_into_folds(groups, is_human))
    assert sorted(np.flatnonzero(fold).tolist() for fold in folds) == [[0, 1, 2], [3], [4], [5]]


def test_a_saved_judge_scores_the_same_without_scikit_learn(judge, tmp_path):
    save_trained_judge(judge, path := tmp_path / "model")
    assert load_trained_judge(path).score(HUMAN, None) == judge.score(HUMAN, None)
    assert load_trained_judge(path).trained_on(make_chat_pairs(1)[0])
    code = "import sys, mindpixel.judge.trained; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_bad_model_is_refused_with_advice(judge, lexicon_file, tmp_path):
    save_trained_judge(judge, cut := tmp_path / "cut")
    cut.write_bytes(cut.read_bytes()[:-100])
    save_trained_judge(TrainedJudge({"version": 2}, {}), newer := tmp_path / "newer")
    for path, cause in {
        tmp_path / "none": "no judge",
        cut: "damaged",
        lexicon_file: "damaged",
        newer: "newer",
    }.items():
        with pytest.raises(Refusal, match=f"{cause}.*mindpixel judge train"):
            load_trained_judge(path)
