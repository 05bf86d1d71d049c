import csv
import json
from dataclasses import replace

import pytest

from mindpixel.cli.main import main
from mindpixel.judge.trained import DEFAULT_FILE, load_trained_judge
from tests.support.chats import make_chat, make_chat_pairs, write_chats


@pytest.fixture
def run_judge(home, capsys):
    def run_judge(*arguments):
        main(["judge", *map(str, arguments)])
        return capsys.readouterr()

    return run_judge


@pytest.fixture
def training_file(tmp_path):
    return write_chats(tmp_path / "known.jsonl", make_chat_pairs(8))


@pytest.fixture
def model_file(run_judge, training_file, home):
    run_judge("train", training_file)
    return home / DEFAULT_FILE


def test_training_names_its_files_and_what_it_left_out(run_judge, training_file, tmp_path):
    other = write_chats(tmp_path / "other.jsonl", [make_chat("Hi", "Hello"), *make_chat_pairs(1)])
    other.write_text(other.read_text() + '{"id": 1}\n')
    output = run_judge("train", training_file, other, "--model", tmp_path / "mine")
    assert output.out.startswith("Trained on 8 human and 8 machine witnesses")
    for note in ("other.jsonl, line 4: The row has no list", "Left out 3", "without LSA", "rough"):
        assert note in output.err
    assert load_trained_judge(tmp_path / "mine").description["files"] == ["known.jsonl", "other.jsonl"]


def test_every_conversation_gets_a_number_in_order(run_judge, model_file, tmp_path):
    conversations = [
        make_chat("Hi", "lol nah", id="=1+1"),
        make_chat("Hi", id="a,b"),
        make_chat("Hi", "Certainly.", witness="?"),
    ]
    output = run_judge(
        "score", write_chats(tmp_path / "new", conversations), "--model", model_file, "--explain"
    )
    header, *rows = csv.reader(output.out.splitlines())
    assert header == ["id", "human", "reasons"]
    assert [row[0] for row in rows] == ["'=1+1", "a,b", "1"]
    assert float(rows[0][1]) > float(rows[1][1]) == 0.5 > float(rows[2][1])
    assert "“lol”, “nah” (+" in rows[0][2]
    assert output.err == "Gave 0.5 to 1 of 3 conversations, for a witness who said nothing.\n"


def test_without_a_model_the_score_is_the_cosine(run_judge, lexicon_file, tmp_path):
    path = write_chats(
        tmp_path / "new", [make_chat("Snow?", "Snow.", id="a"), make_chat("Snow?", "Zebra.", id="b")]
    )
    assert run_judge("score", path).out == "id,human\na,1.000000000\nb,0.000000000\n"


def test_a_lost_lexicon_is_mentioned(run_judge, lexicon_file, model_file, training_file):
    assert "without LSA" not in run_judge("score", training_file, "--model", model_file).err
    lexicon_file.unlink()
    assert (
        "not here, so it scores without LSA" in run_judge("score", training_file, "--model", model_file).err
    )


def test_evaluating_lsa(run_judge, lexicon_file, training_file, tmp_path):
    by_answer = json.loads(
        run_judge("evaluate", training_file, training_file, "--json", "--svg", tmp_path / "chart.svg").out
    )
    assert (by_answer["method"], by_answer["unit"], by_answer["machine"]) == ("lsa", "answer", 8)
    assert by_answer["agents"][1]["scores"] > 8
    assert (tmp_path / "chart.svg").read_text().startswith("<svg")
    assert "(n = 8)" in run_judge("evaluate", training_file, "--by-conversation").out


def test_a_model_is_never_evaluated_on_its_training(run_judge, model_file, training_file, tmp_path):
    renamed = write_chats(
        tmp_path / "renamed",
        [replace(conversation, id="x" + conversation.id) for conversation in make_chat_pairs(8)],
    )
    with pytest.raises(SystemExit, match="trained on all"):
        run_judge("evaluate", renamed, "--model", model_file)
    output = run_judge(
        "evaluate",
        training_file,
        write_chats(tmp_path / "new", make_chat_pairs(5, seed=1)),
        "--model",
        model_file,
    )
    assert "Left out 16 as in the judge's training" in output.err
    assert "AUC 1.000 (95% interval 0.643 to 1.000) on 5 human and 5 machine" in output.out


def test_cross_validation_needs_groups(run_judge, training_file, tmp_path):
    assert (
        json.loads(run_judge("evaluate", training_file, "--cross-validate", "--json").out)["auc"]["value"]
        == 1
    )
    with pytest.raises(SystemExit, match="Too little data"):
        run_judge(
            "evaluate", write_chats(tmp_path / "room", make_chat_pairs(8, group="room")), "--cross-validate"
        )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score known.jsonl", "mindpixel lexicon build"),
        ("evaluate known.jsonl", "mindpixel lexicon build"),
        ("score known.jsonl --explain", "needs a trained judge"),
        ("score known.jsonl --model none", "none: There is no judge"),
        ("score empty", "no conversation"),
        ("evaluate bare", "No conversation has a label"),
        ("train bare", "at least 2 human"),
        ("train known.jsonl --model known.jsonl", "would be overwritten"),
        ("train known.jsonl --model .", "is a folder"),
        ("train known.jsonl --model none/model", "no folder"),
    ],
)
def test_refusals(run_judge, training_file, monkeypatch, command, cause):
    monkeypatch.chdir(training_file.parent)
    write_chats(training_file.with_name("empty"), [])
    write_chats(training_file.with_name("bare"), [make_chat("Hi", "Hello")])
    with pytest.raises(SystemExit, match=cause):
        run_judge(*command.split())
