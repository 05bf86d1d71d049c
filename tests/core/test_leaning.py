import numpy as np
import pytest

from mindpixel.core import metrics, scoring
from mindpixel.core.leaning import write_note

RUNS = 400


def simulate(rng, *, size=200, skill=0.0, threshold=0.0, yes_share=0.5, with_probabilities=True):
    """A taker whose evidence is `skill` standard deviations higher on yes questions."""
    key = np.arange(size) < size * yes_share
    evidence = rng.normal(size=size) + skill * (key - 0.5) - threshold
    probabilities = 1 / (1 + np.exp(-evidence)) if with_probabilities else np.full(size, np.nan)
    return key, (evidence > 0) * 1.0, probabilities


def note_for(key, answers, probabilities):
    above_chance = metrics.chance_p_value(key, answers) <= scoring.TAIL
    return write_note(key, answers, probabilities, above_chance=above_chance)


def share_with_note(words="", **taker):
    rng = np.random.default_rng(0)
    notes = [note_for(*simulate(rng, **taker)) for _ in range(RUNS)]
    return np.mean([bool(note and words in note.text) for note in notes])


@pytest.mark.parametrize("with_probabilities", [True, False])
@pytest.mark.parametrize(("size", "threshold", "yes_share"), [(20, 1, 0.5), (200, 0, 0.5), (200, 1.2, 0.8)])
def test_pure_noise_rarely_gets_a_note(size, threshold, yes_share, with_probabilities):
    taker = {"size": size, "threshold": threshold, "yes_share": yes_share}
    assert share_with_note(**taker, with_probabilities=with_probabilities) <= 0.04


@pytest.mark.parametrize("size", [50, 1000])
def test_a_taker_without_a_lean_is_rarely_said_to_have_one(size):
    assert share_with_note("A lean", size=size, skill=1) <= 0.02


def test_a_lean_that_costs_a_lot_is_nearly_always_named():
    assert share_with_note("A lean towards no", skill=1.2, threshold=2) >= 0.9
    assert share_with_note("A lean towards yes", skill=1.2, threshold=-2) >= 0.9


def test_a_score_that_is_not_above_chance_never_stands_alone_beside_an_auc_that_is():
    rng, checked = np.random.default_rng(0), 0
    for _ in range(RUNS):
        key, answers, probabilities = simulate(rng, size=50, skill=0.8, threshold=rng.normal())
        if metrics.auc(key, probabilities).low > 0.5 and metrics.chance_p_value(key, answers) > scoring.TAIL:
            checked += 1
            assert note_for(key, answers, probabilities).headline == "but the probabilities are above chance"
    assert checked > 20


def test_the_score_without_the_lean_does_not_use_the_best_threshold():
    key = np.arange(40) < 20
    # The best threshold gets 90%. Saying yes to the likelier half gets 80%.
    probabilities = np.repeat([0.4, 0.1, 0.3, 0.2], [16, 4, 4, 16])
    assert "would be 80% instead of 50%" in note_for(key, np.zeros(40), probabilities).text


def test_a_note_says_when_it_rests_on_some_of_the_answers():
    key = np.arange(40) < 20
    probabilities = np.where(key, 0.4, 0.1)
    probabilities[::2] = np.nan
    answers = np.zeros(40)
    answers[[1, 39]] = np.nan
    text = note_for(key, answers, probabilities).text
    assert "2 of the 40 questions got no readable answer" in text
    assert "Only 20 of the 40 questions got a probability." in text
    assert "on the 18 readable answers with a probability" in text


def test_without_probabilities_a_rare_answer_that_is_right_shows_knowledge():
    key, none = np.arange(200) < 100, np.full(200, np.nan)
    assert "Yet 12 of the 12 yes answers were right" in note_for(key, (np.arange(200) < 12) * 1.0, none).text
    assert note_for(key, np.zeros(200), none) is None
    assert note_for(key, none, none) is None


def test_skipping_is_not_blamed_on_a_lean():
    key = np.arange(200) < 100
    answers = np.where(np.arange(200) % 2, np.nan, np.arange(200) < 60)
    assert note_for(key, answers, np.full(200, np.nan)) is None


def test_confidences_sent_as_probabilities_are_pointed_out():
    key = np.arange(100) < 50
    assert "Check that each is the probability of yes" in note_for(key, key * 1.0, np.full(100, 0.9)).text
