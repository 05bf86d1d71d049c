from math import log2

import pytest

from mindpixel.lexicon import pmi
from mindpixel.lexicon.building import build


def test_pmi_on_worked_values(lexicon):
    # 105 pairs in all. Snow and cold are in 16 each, so chance would join them 16 * 16 / 210 times.
    found = pmi.associate(lexicon, "Snow", "cold")
    assert lexicon.about["pairs"] == 105
    assert (found.observed, found.expected) == (8, pytest.approx(16 * 16 / 210))
    assert found.bits == pytest.approx(log2(9 / (16 * 16 / 210 + 1)))


def test_a_phrase_takes_the_mean_of_its_words(lexicon):
    parts = [pmi.associate(lexicon, word, "weapons").bits for word in ("big", "knife")]
    assert pmi.associate(lexicon, "a big knife", "weapons").bits == pytest.approx(sum(parts) / 2)


def test_near_means_within_ten_words(tmp_path):
    (path := tmp_path / "text").write_text("snow " + "the " * 9 + "cold fire")
    lexicon = build([path])
    assert [pmi.associate(lexicon, "snow", word).observed for word in ("cold", "fire")] == [1, 0]


def test_synonyms_rank_only_what_was_seen(lexicon):
    ranked = pmi.synonyms(lexicon, "big", ["cold", "knife", "zebra", "large"])
    assert [(choice, found.observed) for choice, found in ranked] == [("large", 6), ("knife", 1)]
    assert pmi.synonyms(lexicon, "zebra", ["cold"]) == []


def test_ratings_follow_the_strength_of_association(lexicon):
    pairs = [("knife", "weapon"), ("dog", "bark"), ("knife", "big"), ("knife", "pet")]
    assert [pmi.rate(lexicon, pmi.associate(lexicon, *pair)) for pair in pairs] == [10, 6, 1, 1]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is snow cold?", True),
        ("Do dogs bark?", True),
        ("Is snow hot?", False),
        ("Snow is not cold.", False),
        ("Snow isn’t hot.", True),
        ("Isn't snow cold?", True),
        ("Is a violin hot?", None),
        ("Is snow snow?", None),
        ("Are zebras cold?", None),
        ("水是湿的吗？", None),
        ("", None),
    ],
)
def test_answers(lexicon, question, expected):
    assert pmi.answer(lexicon, question) is expected
