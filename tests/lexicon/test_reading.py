import bz2
import gzip
import json
import os
import tracemalloc

import pytest

from mindpixel.core.errors import BadFile
from mindpixel.lexicon import corpus_files, passages
from mindpixel.lexicon.corpus_files import find_corpus_files
from mindpixel.lexicon.passages import read_word_runs
from mindpixel.lexicon.words import split_words, to_singular

PLAIN = "The café's tea &\ncake.\n \nSnow isn’t hot.\n"
ARTICLES = ["The café's tea &amp;\ncake.", "", "Snow isn’t hot."]
JSON_LINES = "".join(json.dumps({"id": 1, "title": "Title", "text": text}) + "\n" for text in ARTICLES)
DOCS = "".join(f'<doc id="1" url="?curid=1" title="Title">\n{text}\n</doc>\n' for text in ARTICLES)
PASSAGES = [["the", "café", "tea", "cake"], ["snow", "isn't", "hot"]]
SAVED_AS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
    "bzip2": lambda text: bz2.compress(text[:9].encode()) + bz2.compress(text[9:].encode()),
}


@pytest.fixture
def read_passages(tmp_path):
    def read_passages(content):
        (path := tmp_path / "wiki_00").write_bytes(content)
        words_by_passage = [[]]
        for run in read_word_runs([path]):
            if run:
                words_by_passage[-1].extend(run)
            else:
                words_by_passage.append([])
        return [passage for passage in words_by_passage if passage]

    return read_passages


@pytest.mark.parametrize("text", [PLAIN, JSON_LINES, DOCS], ids=["plain", "json", "doc"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_passages(read_passages, text, form):
    assert read_passages(SAVED_AS[form](text)) == PASSAGES


@pytest.mark.parametrize("text", [PLAIN, JSON_LINES, DOCS], ids=["plain", "json", "doc"])
@pytest.mark.parametrize("size", range(101, 108))
def test_block_boundaries_change_nothing(read_passages, monkeypatch, text, size):
    monkeypatch.setattr(corpus_files, "BLOCK_SIZE", size)
    monkeypatch.setattr(passages, "PIECE_LENGTH", size)
    content = (f"{text}\n" * 200).replace("\n", "\r\n").encode()
    assert read_passages(gzip.compress(content, mtime=0)) == PASSAGES * 200


@pytest.mark.parametrize("unit", ["snowflakes ", "x"])
def test_a_giant_line_is_streamed(tmp_path, unit):
    (path := tmp_path / "line.gz").write_bytes(gzip.compress(unit.encode() * (8_000_000 // len(unit)), 1))
    tracemalloc.start()
    try:
        letters = sum(sum(map(len, run)) for run in read_word_runs([path]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert letters == 8_000_000 // len(unit) * len(unit.strip())
    assert peak < 5_000_000


def test_a_long_line_is_cut_between_words(read_passages):
    assert read_passages(b"snowflakes " * 30_000) == [["snowflakes"] * 30_000]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"text": "a"}\n\n{"text": "b', "Line 3 is not JSON"),
        (b'{"body": "a"}', 'Line 1 has no "text"'),
        (b'{"text": "a"}\n[1]', 'Line 2 has no "text"'),
        (b'[{"text": "a"}]', "JSON array"),
        (bz2.compress(b'<mediawiki xml:lang="en">'), "run WikiExtractor"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], "cut short"),
        (bz2.compress(PLAIN.encode())[:12] + b"x" * 50, "damaged"),
        (bytes(range(256)), "binary, not text: give plain text"),
        (b"%PDF-1.4", "a PDF: give plain text"),
        (b"PK\x03\x04", "zip archive"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(read_passages, content, cause):
    with pytest.raises(BadFile, match=f"wiki_00: .*{cause}"):
        read_passages(content)


def test_an_endless_json_line_is_refused(read_passages, monkeypatch):
    monkeypatch.setattr(passages, "MAX_JSON_LINE_LENGTH", 1000)
    with pytest.raises(BadFile, match="Line 1 is over 1,000"):
        read_passages(b'{"text": "' + b"snow " * 1000)


@pytest.mark.parametrize("content", [b"", gzip.compress(b"", mtime=0), bz2.compress(b"")])
def test_an_empty_file_has_no_passages(read_passages, content):
    assert read_passages(content) == []


def test_folders_are_walked_in_order_without_hidden_or_repeated_files(tmp_path):
    for name in ("AB/wiki_00", "AA/wiki_01", "AA/wiki_00", "AA/.DS_Store", ".git/HEAD"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    files = find_corpus_files([tmp_path, tmp_path / "AA/wiki_00"])
    assert files == [tmp_path / name for name in ("AA/wiki_00", "AA/wiki_01", "AB/wiki_00")]


def test_what_cannot_be_read_twice_is_refused(tmp_path):
    with pytest.raises(BadFile, match="has no files"):
        find_corpus_files([tmp_path])
    with pytest.raises(BadFile, match="no file or folder"):
        find_corpus_files([tmp_path / "missing"])
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadFile, match="read twice"):
        find_corpus_files([tmp_path / "pipe"])


def test_words_are_folded_in_any_script():
    assert split_words("CAFE\u0301 _ﬁsh_ 'ice-cold' पानी Вода") == [
        "café",
        "fish",
        "ice",
        "cold",
        "पानी",
        "вода",
    ]


def test_a_plural_is_folded_only_into_a_known_word():
    known = {"dog", "city", "movie", "box", "doe", "les"}
    words = ["dogs", "cities", "movies", "boxes", "cats", "does", "less"]
    assert [to_singular(word, known) for word in words] == [
        "dog",
        "city",
        "movie",
        "box",
        "cats",
        "does",
        "less",
    ]
