import json
import os

import numpy as np
import pytest

from mindpixel.core.errors import Refusal
from mindpixel.lexicon import pmi
from mindpixel.lexicon.archives import checksum
from mindpixel.lexicon.building import build
from mindpixel.lexicon.storage import Lexicon, exists, load, save


def test_a_saved_lexicon_loads_the_same(lexicon, saved, home):
    loaded = load(home)
    assert exists(home)
    assert pmi.associate(loaded, "snow", "cold") == pmi.associate(lexicon, "snow", "cold")
    assert json.loads(json.dumps(loaded.description)) == {
        "corpus": ["corpus.txt"],
        "files": 1,
        "words": 170,
        "vocabulary": 16,
        "checksum": checksum(loaded.arrays),
    }


def test_the_checksum_follows_the_text_and_not_its_name(corpus, lexicon):
    moved = corpus.rename(corpus.with_name("other"))
    assert build([moved]).description["checksum"] == lexicon.description["checksum"]
    moved.write_text(moved.read_text() + "Snow is cold.")
    assert build([moved]).description["checksum"] != lexicon.description["checksum"]


def test_the_description_stays_small(corpus):
    paths = [corpus.with_name(f"{number}{'水' * 80}") for number in range(30)]
    for path in paths:
        path.write_text("Snow is cold.")
    assert len(json.dumps(build(paths).description)) < 1000


def test_a_missing_lexicon_gives_advice(home):
    assert not exists(home)
    with pytest.raises(Refusal, match=r"no lexicon.*mindpixel lexicon build.*dumps.wikimedia.org"):
        load(home)


def test_a_newer_lexicon_is_refused(lexicon, home):
    save(Lexicon({"version": 2}, {}), home)
    with pytest.raises(Refusal, match=r"newer.*mindpixel lexicon build"):
        load(home)


def test_there_is_room_for_more_arrays(lexicon, home):
    arrays = {**lexicon.arrays, "vectors": np.ones((16, 3), np.float32)}
    del arrays["lsa"]
    save(Lexicon({**lexicon.about, "checksum": checksum(arrays)}, arrays), home)
    assert load(home).arrays["vectors"].shape == (16, 3)


def test_damage_is_refused_or_harmless(lexicon, saved, home):
    whole = saved.read_bytes()
    for place in range(0, len(whole), 13):
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x2C]) + whole[place + 1 :]):
            saved.write_bytes(content)
            try:
                assert load(home).description == lexicon.description
            except Refusal as refusal:
                assert "damaged. Build one" in refusal.detail


def test_a_pickle_is_never_loaded(lexicon, home, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.savez(home / "lexicon.npz", about=np.array([Trap()]))
    with pytest.raises(Refusal, match="damaged"):
        load(home)
    assert not (tmp_path / "ran").exists()


def test_a_failed_save_keeps_the_old_lexicon(lexicon, saved, home, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match="No space left"):
        save(Lexicon({}, {}), home)
    assert list(home.iterdir()) == [saved]
    assert saved.read_bytes() == before
