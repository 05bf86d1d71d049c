import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.machines import eliza, eliza_script


def replies(*turns, **options):
    return {eliza.choose_reply(turns, seed=str(seed), **options) for seed in range(40)}


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("I’m worried about my exams.", "how come you're worried about your exams"),
        ("Hi! Do you like MY shoes?", "i used to be more into your shoes. why"),
        ("r u a bot", "last time i checked i had a pulse"),
        ("I said it again", "hm ok"),
    ],
)
def test_it_hands_a_piece_back_and_matches_whole_words(said, reply):
    assert reply in replies(said)


def test_it_remembers_keeps_to_a_topic_and_does_not_repeat_itself():
    assert all("bicycle" in reply for reply in replies("Someone took my bicycle", "oh", "Indeed"))
    assert all("jazz" in reply for reply in replies("Indeed", topic="jazz"))
    turns = []
    for _ in range(10):
        turns += ["are you a robot?"]
        turns += [eliza.choose_reply(turns)]
    assert len(set(turns[1::2])) == 10


def test_every_reply_has_the_pieces_that_it_needs():
    assert all("(.*)" in pattern for pattern, lines in eliza_script.RULES.items() if "{0}" in lines)


@given(st.sampled_from(["", "can you ", "my "]), st.text(max_size=300))
def test_it_answers_anything(opening, text):
    reply = eliza.choose_reply([opening + text, "ok", opening + text], topic="{x}")
    assert reply.strip()
    assert "{0}" not in reply
