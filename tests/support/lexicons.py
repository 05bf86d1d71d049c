"""Fixtures for a tiny corpus and its lexicon. A folder's conftest.py imports those that it needs."""

import pytest

from mindpixel.lexicon.building import build_lexicon
from mindpixel.lexicon.storage import save_lexicon

# Each sentence is a passage of its own, and is repeated this many times.
SENTENCES = {
    "Snow is cold and white.": 8,
    "Fire is hot and red.": 8,
    "A big dog is a large pet.": 6,
    "The dogs bark.": 4,
    "A knife is a sharp weapon.": 5,
    "A big knife.": 1,
    "Violins have strings.": 1,
}


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("".join(f"{sentence}\n\n" * times for sentence, times in SENTENCES.items()))
    return path


@pytest.fixture
def lexicon(corpus):
    return build_lexicon([corpus])


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder, which the commands use."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("MINDPIXEL_HOME", str(folder))
    return folder


@pytest.fixture
def lexicon_file(lexicon, home):
    """The path of the lexicon, after it has been saved in the data folder."""
    return save_lexicon(lexicon, home)
