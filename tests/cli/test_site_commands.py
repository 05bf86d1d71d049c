import gzip
import json

import pytest

from mindpixel.cli.main import main
from mindpixel.corpus.rules.starter import load_mindpixels
from tests.support.services import Site, eventually, listening


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_import_reports_counts_names_rejected_lines_and_adds_nothing_twice(site):
    rows = [
        {"question": "Is ice cold?", "answer": "yes"},
        {"question": "is ice  cold", "answer": "no"},
        {"question": "?"},
    ]
    (site.folder / "q.json.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    counts = {"added": 1, "duplicates": 1, "rejected": 1}
    assert json.loads(site.run("import", "questions", "q.json.gz", "--json", "--dry-run").stdout) == counts
    done = site.run("import", "questions", "q.json.gz", "--json", "--source", "mine", "--licence", "MIT")
    assert json.loads(done.stdout) == counts
    assert "line 3: " in done.stderr
    assert site.run("import", "questions", "q.json.gz").stdout == "0 added, 2 duplicates, 1 rejected.\n"
    assert site.query("SELECT text, source_id FROM corpus_question") == [("Is ice cold?", "mine")]


def test_a_broken_file_leaves_nothing_half_done(site):
    text = "question,answer\n" + "".join(f"Is {n} a number?,yes\n" for n in range(5000))
    (site.folder / "q.csv.gz").write_bytes(gzip.compress(text.encode())[:-200])
    assert site.run("import", "questions", "q.csv.gz", check=False).returncode == 1
    assert site.query("SELECT count(*) FROM corpus_question") == [(0,)]


def test_an_account_has_no_default_password(site):
    first, second = (site.run("account", "Ada").stdout for _ in range(2))
    assert first.startswith("Password: ")
    assert first.splitlines()[0] != second.splitlines()[0]
    assert "too short" in site.run("account", "ada", stdin="abc\n", check=False).stderr
    assert site.query("SELECT username, is_staff FROM people_person") == [("ada", 0)]
    assert (site.folder / "home" / "secret").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("command", ["", "import", "release", "lexicon", "mist", "agreement"])
def test_help_prints(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert capsys.readouterr().out.startswith(f"usage: mindpixel {command}")


def test_pmi_gives_advice_until_a_lexicon_is_built(site):
    assert "lexicon build" in site.run("mist", "--baseline", "pmi", check=False).stderr
    (site.folder / "corpus.txt").write_text("\n".join(item.text for item in load_mindpixels()) * 5)
    site.run("lexicon", "build", "corpus.txt")
    result = json.loads(site.run("mist", "--baseline", "pmi", "--json").stdout)
    assert result["unanswered"] < 50
    assert result["run"]["settings"]["lexicon"]["checksum"]


def test_an_import_can_be_published_later_and_given_the_starter_questions(tmp_path):
    with Site(tmp_path) as site:
        (tmp_path / "q.csv").write_text("question,answer\nIs a quark small?,yes\n")
        site.run("import", "questions", "q.csv")
        assert "stays unsealed" in site.run("import", "questions", "q.csv", "--sealed").stderr
        site.run("import", "questions", "q.csv", "--public", "--source", "another")
        assert site.query("SELECT public FROM corpus_question") == [(0,)]
        site.run("import", "questions", "q.csv", "--public")
        assert site.query("SELECT public FROM corpus_question") == [(1,)]
        server = site.serve()
        assert "--starter would add" in server.log.read_text()
        server.kill()
        site.serve("--starter")
        assert site.api("stats")["questions"] == 1349
        assert "import pairs-1" in server.log.read_text()
        for summary in ("630 added, 0 duplicates", "0 added, 630 duplicates"):
            assert summary in site.run("import", "pairs-1").stdout
        assert site.api("stats")["questions"] == 1349 + 630
        assert f"{site.url}/results/" in site.run("mist", "--baseline", "yes").stdout


def test_a_backup_outlives_a_mistyped_folder_and_is_not_restored_over_a_running_site(tmp_path):
    with Site(tmp_path) as site:
        server = site.serve()
        site.run("backup", "site.zip")
        saved = (tmp_path / "site.zip").read_bytes()
        assert "is empty" in site.run("backup", "site.zip", check=False, MINDPIXEL_HOME="typo").stderr
        assert (tmp_path / "site.zip").read_bytes() == saved
        assert "is running" in site.run("restore", "site.zip", "--replace", check=False).stderr
        server.kill()
        eventually(lambda: not listening(site.port))
        site.run("restore", "site.zip", "--replace")
