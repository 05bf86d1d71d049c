import csv
import json

import pytest

from mindpixel.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        main(arguments)
        return capsys.readouterr()

    return run


def votes(*items):
    return "item,voter,answer\n" + "".join(
        f"{item},{voter},{answer}\n"
        for item, answers in enumerate(items)
        for voter, answer in enumerate(answers)
    )


def test_consensus_prints_every_item_and_honours_known_answers(run):
    text = votes("yyyyn", "nnnny", "yyyyy") + "0,0,no\n=cmd,1,unsure\n1,7,perhaps not\n"
    output = run("consensus", "v", "--known", "k", v=text, k="item,answer\n2,no\n")
    rows = list(csv.DictReader(output.out.splitlines()))
    assert [row["item"] for row in rows] == ["0", "1", "2", "'=cmd"]
    assert (rows[2]["answer"], float(rows[2]["probability"])) == ("no", 0)
    assert "line 19" in output.err
    assert "1 repeats" in output.err
    assert [line.split(",")[1] for line in run("consensus", "v").out.splitlines()[1:4]] == [
        "yes",
        "no",
        "yes",
    ]


def test_known_answers_for_other_items_are_refused(run):
    with pytest.raises(SystemExit, match="same ids"):
        run("consensus", "v", "--known", "k", v=votes("yy"), k="item,answer\nq1,no\n")


def test_agreement_takes_any_categories_and_is_null_where_undefined(run):
    measured = json.loads(run("agreement", "v", "--json", v=votes("11", "22", "33", "12")).out)
    # Three items of four agree, against a chance of 22/64.
    assert measured["fleiss_kappa"]["value"] == pytest.approx((3 / 4 - 22 / 64) / (1 - 22 / 64))
    unanimous = json.loads(run("agreement", "v", "--json", v=votes("yy", "yyy")).out)
    assert (unanimous["fleiss_kappa"]["value"], unanimous["fleiss_kappa"]["interval"]) == (None, None)
    assert "Fleiss’ kappa: undefined. " in run("agreement", "v").out
