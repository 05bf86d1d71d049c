from math import log2

import pytest

from mindpixel.lexicon import pmi
from mindpixel.lexicon.building import build_lexicon


def test_pmi_on_worked_values(lexicon):
    # 105 pairs in all. Snow and cold are in 16 each, so chance would join them 16 * 16 / 210 times.
    association = pmi.measure_association(lexicon, "Snow", "cold")
    assert lexicon.about["pairs"] == 105
    assert (association.observed, association.expected) == (8, pytest.approx(16 * 16 / 210))
    assert association.bits == pytest.approx(log2(9 / (16 * 16 / 210 + 1)))


def test_a_phrase_takes_the_mean_of_its_words(lexicon):
    parts = [pmi.measure_association(lexicon, word, "weapons").bits for word in ("big", "knife")]
    assert pmi.measure_association(lexicon, "a big knife", "weapons").bits == pytest.approx(sum(parts) / 2)


def test_near_means_within_ten_words(tmp_path):
    (path := tmp_path / "text").write_text("snow " + "the " * 9 + "cold fire")
    lexicon = build_lexicon([path])
    assert [pmi.measure_association(lexicon, "snow", word).observed for word in ("cold", "fire")] == [1, 0]


def test_synonyms_rank_only_what_was_seen(lexicon):
    ranked = pmi.rank_synonyms(lexicon, "big", ["cold", "knife", "zebra", "large"])
    assert [(choice, association.observed) for choice, association in ranked] == [("large", 6), ("knife", 1)]
    assert pmi.rank_synonyms(lexicon, "zebra", ["cold"]) == []


def test_ratings_follow_the_strength_of_association(lexicon):
    pairs = [("knife", "weapon"), ("dog", "bark"), ("knife", "big"), ("knife", "pet")]
    associations = [pmi.measure_association(lexicon, *pair) for pair in pairs]
    assert [pmi.rate_association(lexicon, association) for association in associations] == [10, 6, 1, 1]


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
    assert pmi.answer_question(lexicon, question) is expected
