import csv
import json
from dataclasses import replace

import pytest

from mindpixel.cli.main import main
from mindpixel.judge.trained import DEFAULT_FILE, load
from tests.language.chats import chat, chats, write


@pytest.fixture
def run(home, capsys):
    def judge(*arguments):
        main(["judge", *map(str, arguments)])
        return capsys.readouterr()

    return judge


@pytest.fixture
def known(tmp_path):
    return write(tmp_path / "known.jsonl", chats(8))


@pytest.fixture
def model(run, known, home):
    run("train", known)
    return home / DEFAULT_FILE


def test_training_names_its_files_and_what_it_left_out(run, known, tmp_path):
    other = write(tmp_path / "other.jsonl", [chat("Hi", "Hello"), *chats(1)])
    other.write_text(other.read_text() + '{"id": 1}\n')
    output = run("train", known, other, "--model", tmp_path / "mine")
    assert output.out.startswith("Trained on 8 human and 8 machine witnesses")
    for note in ("other.jsonl, line 4: The row has no list", "Left out 3", "without LSA", "rough"):
        assert note in output.err
    assert load(tmp_path / "mine").description["files"] == ["known.jsonl", "other.jsonl"]


def test_every_conversation_gets_a_number_in_order(run, model, tmp_path):
    conversations = [
        chat("Hi", "lol nah", id="=1+1"),
        chat("Hi", id="a,b"),
        chat("Hi", "Certainly.", witness="?"),
    ]
    output = run("score", write(tmp_path / "new", conversations), "--model", model, "--explain")
    header, *rows = csv.reader(output.out.splitlines())
    assert header == ["id", "human", "reasons"]
    assert [row[0] for row in rows] == ["'=1+1", "a,b", "1"]
    assert float(rows[0][1]) > float(rows[1][1]) == 0.5 > float(rows[2][1])
    assert "“lol”, “nah” (+" in rows[0][2]
    assert output.err == "Gave 0.5 to 1 of 3 conversations, for a witness who said nothing.\n"


def test_without_a_model_the_score_is_the_cosine(run, saved, tmp_path):
    path = write(tmp_path / "new", [chat("Snow?", "Snow.", id="a"), chat("Snow?", "Zebra.", id="b")])
    assert run("score", path).out == "id,human\na,1.000000000\nb,0.000000000\n"


def test_a_lost_lexicon_is_mentioned(run, saved, model, known):
    assert "without LSA" not in run("score", known, "--model", model).err
    saved.unlink()
    assert "not here, so it scores without LSA" in run("score", known, "--model", model).err


def test_evaluating_lsa(run, saved, known, tmp_path):
    by_answer = json.loads(run("evaluate", known, known, "--json", "--svg", tmp_path / "chart.svg").out)
    assert (by_answer["method"], by_answer["unit"], by_answer["machine"]) == ("lsa", "answer", 8)
    assert by_answer["agents"][1]["scores"] > 8
    assert (tmp_path / "chart.svg").read_text().startswith("<svg")
    assert "(n = 8)" in run("evaluate", known, "--by-conversation").out


def test_a_model_is_never_evaluated_on_its_training(run, model, known, tmp_path):
    renamed = write(tmp_path / "renamed", [replace(each, id="x" + each.id) for each in chats(8)])
    with pytest.raises(SystemExit, match="trained on all"):
        run("evaluate", renamed, "--model", model)
    output = run("evaluate", known, write(tmp_path / "new", chats(5, seed=1)), "--model", model)
    assert "Left out 16 as in the judge's training" in output.err
    assert "AUC 1.000 (95% interval 0.643 to 1.000) on 5 human and 5 machine" in output.out


def test_cross_validation_needs_groups(run, known, tmp_path):
    assert json.loads(run("evaluate", known, "--cross-validate", "--json").out)["auc"]["value"] == 1
    with pytest.raises(SystemExit, match="Too little data"):
        run("evaluate", write(tmp_path / "room", chats(8, group="room")), "--cross-validate")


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
def test_refusals(run, known, monkeypatch, command, cause):
    monkeypatch.chdir(known.parent)
    write(known.with_name("empty"), [])
    write(known.with_name("bare"), [chat("Hi", "Hello")])
    with pytest.raises(SystemExit, match=cause):
        run(*command.split())
