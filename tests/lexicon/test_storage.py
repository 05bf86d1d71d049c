import json
import os

import numpy as np
import pytest

from mindpixel.core.errors import Refusal
from mindpixel.lexicon import pmi
from mindpixel.lexicon.archives import compute_checksum
from mindpixel.lexicon.building import build_lexicon
from mindpixel.lexicon.storage import Lexicon, load_lexicon, save_lexicon


def test_a_saved_lexicon_loads_the_same(lexicon, lexicon_file, home):
    loaded = load_lexicon(home)
    assert pmi.measure_association(loaded, "snow", "cold") == pmi.measure_association(lexicon, "snow", "cold")
    assert json.loads(json.dumps(loaded.description)) == {
        "corpus": ["corpus.txt"],
        "files": 1,
        "words": 170,
        "vocabulary": 16,
        "checksum": compute_checksum(loaded.arrays),
    }


def test_the_checksum_follows_the_text_and_not_its_name(corpus, lexicon):
    moved = corpus.rename(corpus.with_name("other"))
    assert build_lexicon([moved]).description["checksum"] == lexicon.description["checksum"]
    moved.write_text(moved.read_text() + "Snow is cold.")
    assert build_lexicon([moved]).description["checksum"] != lexicon.description["checksum"]


def test_the_description_stays_small(corpus):
    paths = [corpus.with_name(f"{number}{'水' * 80}") for number in range(30)]
    for path in paths:
        path.write_text("Snow is cold.")
    assert len(json.dumps(build_lexicon(paths).description)) < 1000


def test_a_missing_lexicon_gives_advice(home):
    with pytest.raises(Refusal, match=r"no lexicon.*mindpixel lexicon build.*dumps.wikimedia.org"):
        load_lexicon(home)


def test_a_newer_lexicon_is_refused(lexicon, home):
    save_lexicon(Lexicon({"version": 2}, {}), home)
    with pytest.raises(Refusal, match=r"newer.*mindpixel lexicon build"):
        load_lexicon(home)


def test_there_is_room_for_more_arrays(lexicon, home):
    arrays = {**lexicon.arrays, "vectors": np.ones((16, 3), np.float32)}
    del arrays["lsa"]
    save_lexicon(Lexicon({**lexicon.about, "checksum": compute_checksum(arrays)}, arrays), home)
    assert load_lexicon(home).arrays["vectors"].shape == (16, 3)


def test_damage_is_refused_or_harmless(lexicon, lexicon_file, home):
    intact = lexicon_file.read_bytes()
    for position in range(0, len(intact), 13):
        truncated = intact[:position]
        corrupted = truncated + bytes([intact[position] ^ 0x2C]) + intact[position + 1 :]
        for content in (truncated, corrupted):
            lexicon_file.write_bytes(content)
            try:
                assert load_lexicon(home).description == lexicon.description
            except Refusal as refusal:
                assert "damaged. Build one" in refusal.detail


def test_a_pickle_is_never_loaded(lexicon, home, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.savez(home / "lexicon.npz", about=np.array([Trap()]))
    with pytest.raises(Refusal, match="damaged"):
        load_lexicon(home)
    assert not (tmp_path / "ran").exists()


def test_a_failed_save_keeps_the_old_lexicon(lexicon, lexicon_file, home, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    before = lexicon_file.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match="No space left"):
        save_lexicon(Lexicon({}, {}), home)
    assert list(home.iterdir()) == [lexicon_file]
    assert lexicon_file.read_bytes() == before
