import pytest

from tests.support.chats import make_chat


def test_a_mask_is_not_a_word(lsa_judge):
    assert lsa_judge.cosine("SNOW", "snow") == 1
    assert lsa_judge.cosine("<SNOW>", "snow") is None


def test_humanness_is_the_mean_of_the_answers_that_have_a_cosine(lsa_judge):
    conversation = make_chat("Snow?", "Cold", "Snow?", "Hot", "Snow?", "Hm")
    assert lsa_judge.humanness(conversation) == pytest.approx(0.5, abs=1e-3)
    assert lsa_judge.humanness(make_chat("Snow?")) is None
