import pytest

from mindpixel.judge import lsa
from mindpixel.lexicon.building import build
from mindpixel.lexicon.storage import save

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
    return build([corpus])


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("MINDPIXEL_HOME", str(folder))
    return folder


@pytest.fixture
def saved(lexicon, home):
    return save(lexicon, home)


@pytest.fixture
def space(saved, home):
    return lsa.load(home)
