import pytest

from mindpixel.judge.markers import MARKERS, TextProfile, profile_text


@pytest.mark.parametrize(
    ("marker", "text", "matches"),
    [
        ("emotion", "She WEPT, hating it, angrier and regretting it.", "WEPT|hating|angrier|regretting"),
        ("emotion", "Hoping, loneliness, happily, worries, cried", "Hoping|loneliness|happily|worries|cried"),
        ("senses", "It froze, then smelt burnt and got hotter.", "froze|smelt|burnt|hotter"),
        ("senses", "The skin’s itching; he threw up.", "skin’s|itching|threw up"),
        (
            "creativity",
            "Elves flew upside-down, dreamt upside down",
            "Elves|flew|upside-down|dreamt|upside down",
        ),
        ("bias", "I just knew. It felt wrong; I can’t explain.", "I just knew|felt wrong|can’t explain"),
        ("bias", "Gut feelings? It  depends.", "Gut feelings|It  depends"),
        ("specificity", "When I was nine my aunt drove me in 2004.", "When I was nine|my aunt|me|in 2004"),
        ("specificity", "I’ve lived in New Ross, at age 7.", "I’ve|in New Ross|at age 7"),
        ("specificity", "I think I fell two years ago.", "I|two years ago"),
    ],
)
def test_matches_are_kept_as_written(marker, text, matches):
    assert getattr(profile_text(text), marker) == tuple(matches.split("|"))


@pytest.mark.parametrize(
    "text",
    [
        "A photo of the hotel kitchen in a painting.",
        "A number of gloves, hats and hopping butterflies.",
        "How does it feel? Wrong question, i.e. a memo.",
        "I think that's fine. In my opinion people differ, and I don’t know.",
        "水是湿的",
    ],
)
def test_near_misses_count_for_nothing(text):
    text_profile = profile_text(text)
    assert [getattr(text_profile, marker) for marker in MARKERS] == [()] * 5


def test_an_empty_text():
    assert profile_text(" ...\n") == TextProfile(0, (), (), (), (), (), None, None)


@pytest.mark.parametrize(
    ("text", "variation"),
    [
        ("Go. We left early!", 0.5),
        ("go\nwe left early", 0.5),
        ("“Who?!” Ask them again…", 0.5),
        ("We ran. They hid.", 0),
        ("Dr. Ng paid 3.50 for it.", None),
    ],
)
def test_sentence_variation(text, variation):
    assert profile_text(text).sentence_variation == variation


def test_concreteness_and_length():
    text_profile = profile_text("Knives, geese and a kettle don't need theories.")
    assert (text_profile.words, text_profile.concreteness) == (8, 0.75)
