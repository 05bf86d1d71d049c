import numpy as np
import pytest
from scipy import sparse

from mindpixel.core.errors import Refusal
from mindpixel.judge import lsa
from mindpixel.lexicon import lsa_building
from mindpixel.lexicon.building import build
from mindpixel.lexicon.lsa_building import Passages, entropy_weights, word_vectors
from mindpixel.lexicon.storage import Lexicon, save
from tests.language.chats import chat

COUNTS = np.array([[2, 1, 1, 0, 0], [0, 1, 1, 3, 0], [0, 1, 0, 1, 1], [0, 1, 0, 0, 4]], np.float32)


def test_entropy_weights():
    assert entropy_weights(sparse.csr_array(COUNTS))[:3] == pytest.approx([1, 0, 0.5])


def test_vectors_agree_with_an_exact_decomposition():
    weights = entropy_weights(sparse.csr_array(COUNTS))
    weighted = np.log1p(COUNTS) * weights
    _, strengths, axes = np.linalg.svd(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))
    exact = axes[:2].T * strengths[:2]
    found = word_vectors(sparse.csr_array(COUNTS), 2).astype(float) / 100
    assert found @ found.T == pytest.approx(exact @ exact.T, abs=2e-3)


def test_words_of_one_passage_are_alike(lexicon, space):
    assert lexicon.about["lsa"]["dimensions"] == 7
    assert space.cosine("Is it snow?", "Cold and white") == pytest.approx(1, abs=1e-4)
    assert space.cosine("Is it snow?", "Hot fires") == pytest.approx(0, abs=1e-3)
    assert space.cosine("Is it snow?", "It is a zebra") is None
    assert space.cosine("<SNOW>", "snow") is None


def test_humanness_is_the_mean_of_the_answers_that_have_a_cosine(space):
    assert space.humanness(chat("Snow?", "Cold", "Snow?", "Hot", "Snow?", "Hm")) == pytest.approx(
        0.5, abs=1e-3
    )
    assert space.humanness(chat("Snow?")) is None


def test_long_passages_are_cut(monkeypatch):
    monkeypatch.setattr(lsa_building, "PASSAGE_WORDS", 3)
    passages, runs = Passages(["dog", "cat"]), [["dog", "the"], ["dogs", "cat", "cat"], [], [], ["dog"], []]
    assert list(passages.watch(runs)) == runs
    assert passages.counts().toarray().tolist() == [[2, 0], [0, 2], [1, 0]]


@pytest.mark.parametrize("limit", ["MAX_PASSAGES", "MAX_CELLS"])
def test_a_large_corpus_is_sampled_evenly(monkeypatch, limit):
    monkeypatch.setattr(lsa_building, limit, 5)
    words = [f"w{number}" for number in range(18)]
    passages = Passages(words)
    list(passages.watch(run for word in words for run in ([word], [])))
    assert (passages.counts().indices.tolist(), passages.seen) == ([0, 4, 8, 12, 16], 18)


def test_a_corpus_of_one_repeated_passage_knows_nothing(corpus, home):
    corpus.write_text("Snow is cold.\n\n" * 3)
    save(build([corpus]), home)
    assert lsa.load(home).cosine("snow", "cold") is None


def test_the_space_is_kept_until_its_file_changes(space, corpus, home):
    assert lsa.load(home) is space
    corpus.write_text("Snow is hot.\n\nFire is cold.")
    save(build([corpus]), home)
    assert lsa.load(home).cosine("snow", "hot") == pytest.approx(1)


def test_each_lack_says_how_to_get_a_lexicon(lexicon, home):
    with pytest.raises(Refusal, match=r"no lexicon.*mindpixel lexicon build"):
        lsa.load(home)
    save(Lexicon({"version": 1}, {}), home)
    with pytest.raises(Refusal, match=r"before LSA.*mindpixel lexicon build"):
        lsa.load(home)
    save(Lexicon(lexicon.about, {**lexicon.arrays, "lsa": -lexicon.arrays["lsa"]}), home)
    with pytest.raises(Refusal, match=r"damaged.*mindpixel lexicon build"):
        lsa.load(home)
