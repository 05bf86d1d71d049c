import math
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from mindpixel.core.errors import Refusal
from mindpixel.judge import training
from mindpixel.judge.features import FEATURES, measure
from mindpixel.judge.fitting import fit
from mindpixel.judge.folds import group_codes, held_out
from mindpixel.judge.trained import Judge, Score, load, save
from mindpixel.lexicon.archives import unpack
from tests.language.chats import chat, chats

HUMAN = chat("Is snow cold?", "lol dunno mate", "Do dogs bark?", "haha yeah tbh")
MACHINE = chat("Is snow cold?", "Indeed. Snow is cold.", "Do dogs bark?", "That is correct. Certainly.")


def train(conversations, space=None):
    return training.train(conversations, space, files=["a.jsonl"], now=datetime(2030, 1, 2, tzinfo=UTC))


@pytest.fixture(scope="module")
def judge():
    return train(chats(20))


def test_features_on_a_worked_conversation():
    conversation = chat(
        "Is snow cold here?", "snow is lovely , no?", "Why?", "Sooo white!", "Why?", "Sooo white!"
    )
    values = dict(zip(FEATURES, measure(conversation, 0.25), strict=True))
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


def test_scoring_repeats_the_arithmetic_of_training(space):
    conversations = chats(8)
    sample = training._sample(conversations, space)[0]
    judge = train(conversations, space)
    expected = 1 / (1 + np.exp(-fit(sample).log_odds(sample)))
    assert [judge.score(each, space).human for each in conversations] == pytest.approx(expected)


def test_only_the_words_are_scored(judge):
    labelled = replace(HUMAN, id="bot", witness="machine", agent="gpt", verdicts=("machine",), group="bots")
    masked = chat("Is snow cold?", "lol <NAME> dunno mate", "Do dogs bark?", "haha yeah tbh <URL>")
    assert judge.score(labelled, None) == judge.score(masked, None) == judge.score(HUMAN, None)


@pytest.mark.parametrize("texts", [(), ("Hi?",), ("Hi?", " <NAME> ")], ids=["empty", "no reply", "mask"])
def test_a_silent_witness_has_no_score(judge, texts):
    assert judge.score(chat(*texts), None) == Score(None, [])


@pytest.mark.parametrize("reply", ["?", "水", "😀"])
def test_any_reply_has_a_score(judge, reply):
    assert 0 < judge.score(chat("", reply), None).human < 1


def test_it_knows_its_training_under_another_name(judge):
    assert judge.trained_on(replace(chats(20)[3], id="new", group="new", witness=None))
    assert not judge.trained_on(replace(HUMAN, id="human-3"))


def test_a_model_holds_nothing_rare_and_no_numbers():
    secrets = [chat(f"Who {n}?", "zqxv 5551234", witness="human", group="one") for n in range(4)]
    numbers = [chat(f"Pin {n}?", "it is 8642", witness="human", id=f"p{n}") for n in range(4)]
    ngrams = unpack(train(chats(6) + secrets + numbers).arrays["ngrams"])
    assert "0000" in ngrams
    assert ngrams == sorted(ngrams)
    assert not set("zqx123456789") & set("".join(ngrams))


def test_one_small_room_is_enough_and_gives_no_certainty():
    judge = train(chats(6, group="room"))
    assert 0.02 < judge.score(MACHINE, None).human < 0.5 < judge.score(HUMAN, None).human < 0.98


def test_the_least_training_has_no_common_ngrams():
    conversations = [chat("?", text, witness=("human", "machine")[text > "b"]) for text in "abcd"]
    assert 0.2 < train(conversations).score(HUMAN, None).human < 0.8


def test_repeats_and_silence_do_not_count_as_training():
    with pytest.raises(Refusal, match="these are 1 and 1"):
        train([*chats(1), *chats(1), chat("Hi?", witness="human"), HUMAN])


def test_without_its_lexicon_it_scores_as_if_trained_without(judge, space):
    taught, other = train(chats(20), space), replace(space, checksum="other")
    assert taught.score(HUMAN, space).human != taught.score(HUMAN, None).human
    assert taught.score(HUMAN, other) == taught.score(HUMAN, None)
    assert taught.score(HUMAN, None).human == pytest.approx(judge.score(HUMAN, space).human)
    assert taught.notice(space) == judge.notice(None) == judge.notice(space) == ""
    assert "not here" in taught.notice(None)
    assert "replaced" in taught.notice(other)


def test_witnesses_that_are_alike_get_even_odds():
    found = training.cross_validate(chats(40, alike=True), None)
    assert np.mean([abs(human - 0.5) for _, human in found]) < 0.1


def test_folds_keep_groups_and_copies_together_and_leave_both_kinds():
    conversations = [chat("?", text, group=group) for text, group in zip("abbcde", "112345", strict=True)]
    groups, human = group_codes(conversations), np.array([1, 1, 1, 1, 0, 0], bool)
    assert groups.tolist() == [0, 0, 0, 1, 2, 3]
    folds = list(held_out(groups, human))
    assert sorted(np.flatnonzero(rows).tolist() for rows in folds) == [[0, 1, 2], [3], [4], [5]]


def test_a_saved_judge_scores_the_same_without_scikit_learn(judge, tmp_path):
    save(judge, path := tmp_path / "model")
    assert load(path).score(HUMAN, None) == judge.score(HUMAN, None)
    assert load(path).trained_on(chats(1)[0])
    code = "import sys, mindpixel.judge.trained; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_bad_model_is_refused_with_advice(judge, saved, tmp_path):
    save(judge, cut := tmp_path / "cut")
    cut.write_bytes(cut.read_bytes()[:-100])
    save(Judge({"version": 2}, {}), newer := tmp_path / "newer")
    for path, cause in {
        tmp_path / "none": "no judge",
        cut: "damaged",
        saved: "damaged",
        newer: "newer",
    }.items():
        with pytest.raises(Refusal, match=f"{cause}.*mindpixel judge train"):
            load(path)
