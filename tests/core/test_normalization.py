import sys
import tracemalloc
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.core.answers import read_answer
from mindpixel.core.normalization import normalize
from mindpixel.core.terms import extract_search_terms
from mindpixel.files.questions import read_questions
from tests.support.marks import watch_normalization

# Marks of several classes, characters that decompose into marks, and letters that compose with them.
MARKS = "\u0301\u0316\u0327\u0344\u0345\u034f\u0f73\u0f71\u3099\uff9e\u0b3e\u00a8!"
LETTERS = "aeǖω\u1100\u1161\u11a8か\uff76\u0b47 "


@given(st.lists(st.text(MARKS, min_size=20, max_size=90) | st.text(LETTERS, max_size=3)).map("".join))
def test_the_result_is_the_same_as_pythons(text):
    for form in ("NFC", "NFKC"):
        assert normalize(form, text) == unicodedata.normalize(form, text)


def test_no_kind_of_mark_reaches_pythons_slow_sort(monkeypatch):
    characters = map(chr, range(sys.maxunicode + 1))
    marks = [char for char in characters if unicodedata.combining(unicodedata.normalize("NFKD", char)[0])]
    slow_calls = watch_normalization(monkeypatch)
    for mark in marks:
        normalize("NFKC", "a" + f"\u0345{mark}\u0334" * 40)
    assert len(marks) > 900
    assert not slow_calls


def test_a_long_reply_is_read_to_its_end():
    reasoning = "Water is a liquid, as in a café’s kettle. " * 5000
    assert read_answer(reasoning + "\u0301\u0316" * 500 + "\nFinal answer: no") is False


def search_for(number, tmp_path):
    extract_search_terms("".join(chr(0x4E00 + number + offset) for offset in range(7000)))


def upload(number, tmp_path):
    long_text = str(number) + " " * 50_000
    rows = [
        "question,answer,topic,id",
        *(f"Is it?,{cells}" for cells in (f"{long_text}x,,", f"no,{long_text}x,{long_text}x")),
    ]
    (path := tmp_path / "questions.csv").write_text("\n".join([*rows, *["Is it?,yes,,"] * 5]))
    assert len(list(read_questions(path))) == 7


@pytest.mark.parametrize("use", [search_for, upload])
def test_long_texts_are_not_kept_in_memory(use, tmp_path):
    use(0, tmp_path)
    tracemalloc.start()
    try:
        for number in range(1, 11):
            use(number, tmp_path)
        retained_bytes, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert retained_bytes < 300_000
