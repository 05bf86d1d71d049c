import subprocess
import sys

import pytest

from mindpixel.cli.main import main
from mindpixel.lexicon.building import build_lexicon


def run_lexicon_command(*arguments):
    main(["lexicon", *map(str, arguments)])


def test_build_then_pick_a_synonym(corpus, home, capsys):
    run_lexicon_command("build", corpus)
    assert "170 words, and saved a vocabulary of 16" in capsys.readouterr().out
    run_lexicon_command("synonym", "big", "cold", "large", "zebra")
    output = capsys.readouterr()
    assert output.out == "large\t1.41 bits\tseen together 6 times\ncold\tno evidence\nzebra\tno evidence\n"
    assert output.err == "Not in the lexicon: zebra.\n"


@pytest.mark.parametrize("word", ["snow", "zebra", "the"])
def test_no_evidence_is_not_a_guess(lexicon_file, capsys, word):
    with pytest.raises(SystemExit, match="No evidence"):
        run_lexicon_command("synonym", word, "hot", "sharp")
    assert capsys.readouterr().out == ""


def test_rate(lexicon_file, capsys):
    run_lexicon_command("rate", "a knife", "--as", "sharp weapons", "pets", "--as", "zebras")
    assert capsys.readouterr().out.splitlines() == [
        "sharp weapons\t10\tseen together 10 times",
        "pets\t1\tnever seen together",
        "zebras\tno evidence",
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "too few"), ("It is snow.", "too few"), ('{"a"', "not JSON")]
)
def test_a_failed_build_keeps_the_old_lexicon(lexicon_file, corpus, text, cause):
    before = lexicon_file.read_bytes()
    corpus.write_text(text)
    with pytest.raises(SystemExit, match=cause):
        run_lexicon_command("build", corpus)
    assert lexicon_file.read_bytes() == before


def test_progress_spans_both_passes(corpus):
    reports, size = [], corpus.stat().st_size
    build_lexicon([corpus], progress=lambda *report: reports.append(report))
    assert reports == [(size, 2 * size), (2 * size, 2 * size)]


def test_listing_the_commands_does_not_import_numpy():
    code = "import sys, mindpixel.cli.lexicon, mindpixel.cli.judge; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
