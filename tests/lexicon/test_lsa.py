import numpy as np
import pytest
from scipy import sparse

from mindpixel.core.errors import Refusal
from mindpixel.lexicon import lsa_building
from mindpixel.lexicon.building import build_lexicon
from mindpixel.lexicon.lsa import load_lsa_space
from mindpixel.lexicon.lsa_building import PassageCounter, compute_entropy_weights, compute_word_vectors
from mindpixel.lexicon.storage import Lexicon, save_lexicon

COUNTS = np.array([[2, 1, 1, 0, 0], [0, 1, 1, 3, 0], [0, 1, 0, 1, 1], [0, 1, 0, 0, 4]], np.float32)


@pytest.fixture
def space(lexicon_file, home):
    return load_lsa_space(home)


def test_entropy_weights():
    assert compute_entropy_weights(sparse.csr_array(COUNTS))[:3] == pytest.approx([1, 0, 0.5])


def test_vectors_agree_with_an_exact_decomposition():
    weights = compute_entropy_weights(sparse.csr_array(COUNTS))
    weighted = np.log1p(COUNTS) * weights
    _, singular_values, singular_vectors = np.linalg.svd(
        weighted / np.linalg.norm(weighted, axis=1, keepdims=True)
    )
    exact = singular_vectors[:2].T * singular_values[:2]
    vectors = compute_word_vectors(sparse.csr_array(COUNTS), 2).astype(float) / 100
    assert vectors @ vectors.T == pytest.approx(exact @ exact.T, abs=2e-3)


def test_words_of_one_passage_are_alike(lexicon, space):
    assert lexicon.about["lsa"]["dimensions"] == 7
    assert space.cosine("Is it snow?", "Cold and white") == pytest.approx(1, abs=1e-4)
    assert space.cosine("Is it snow?", "Hot fires") == pytest.approx(0, abs=1e-3)
    assert space.cosine("Is it snow?", "It is a zebra") is None


def test_long_passages_are_cut(monkeypatch):
    monkeypatch.setattr(lsa_building, "MAX_PASSAGE_WORDS", 3)
    passages = PassageCounter(["dog", "cat"])
    runs = [["dog", "the"], ["dogs", "cat", "cat"], [], [], ["dog"], []]
    assert list(passages.count_and_yield(runs)) == runs
    assert passages.to_matrix().toarray().tolist() == [[2, 0], [0, 2], [1, 0]]


@pytest.mark.parametrize("limit", ["MAX_PASSAGES", "MAX_CELLS"])
def test_a_large_corpus_is_sampled_evenly(monkeypatch, limit):
    monkeypatch.setattr(lsa_building, limit, 5)
    words = [f"w{number}" for number in range(18)]
    passages = PassageCounter(words)
    list(passages.count_and_yield(run for word in words for run in ([word], [])))
    assert (passages.to_matrix().indices.tolist(), passages.total) == ([0, 4, 8, 12, 16], 18)


def test_a_corpus_of_one_repeated_passage_knows_nothing(corpus, home):
    corpus.write_text("Snow is cold.\n\n" * 3)
    save_lexicon(build_lexicon([corpus]), home)
    assert load_lsa_space(home).cosine("snow", "cold") is None


def test_the_space_is_kept_until_its_file_changes(space, corpus, home):
    assert load_lsa_space(home) is space
    corpus.write_text("Snow is hot.\n\nFire is cold.")
    save_lexicon(build_lexicon([corpus]), home)
    assert load_lsa_space(home).cosine("snow", "hot") == pytest.approx(1)


def test_every_refusal_says_how_to_build_a_lexicon(lexicon, home):
    with pytest.raises(Refusal, match=r"no lexicon.*mindpixel lexicon build"):
        load_lsa_space(home)
    save_lexicon(Lexicon({"version": 1}, {}), home)
    with pytest.raises(Refusal, match=r"before LSA.*mindpixel lexicon build"):
        load_lsa_space(home)
    save_lexicon(Lexicon(lexicon.about, {**lexicon.arrays, "lsa": -lexicon.arrays["lsa"]}), home)
    with pytest.raises(Refusal, match=r"damaged.*mindpixel lexicon build"):
        load_lsa_space(home)
