import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.core.answers import read_answer
from mindpixel.machines.replies import MAX_REPLY_BYTES, find_answer_before_cut, shorten_reply

PIECES = [
    "<think>",
    "</think>",
    "</THINK>",
    "＜think＞",
    "</reasoning>",
    *("analysis", "assistantfinal", "thought\n", "<|channel>", "<channel|>", "Answer: "),
    "yes",
    "No",
    ". ",
    "?",
    "\n",
    "水" * 300,
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_reply_is_sent_short_and_reads_the_same(reply):
    assert read_answer(shorten_reply(reply)) == read_answer(reply)
    assert len(json.dumps(shorten_reply(reply))) <= MAX_REPLY_BYTES


def test_thinking_is_dropped_and_the_rest_kept():
    assert shorten_reply("<think>Yes?</think>\n**No**, it sinks.") == "**No**, it sinks."


@pytest.mark.parametrize(
    ("cut", "reading"),
    [("Yes, water is wet because it", True), ("No.\n\nA stone is", False), ("**Answer:** yes. The", True)],
)
def test_a_cut_reply_that_opened_with_its_answer_counts(cut, reading):
    assert read_answer(find_answer_before_cut(cut)) is reading


@pytest.mark.parametrize(
    "cut",
    ["", "No", "Well, no", "Let me see. Yes, at first sight, but", "Yes. Wait, no. It", "Yes, and no, as"],
)
def test_a_cut_reply_that_could_still_go_either_way_does_not(cut):
    assert find_answer_before_cut(cut) is None


@pytest.mark.parametrize(
    "cut",
    [
        "Has a table legs? Yes. It",
        "Answer: yes. Wait, I misread. The",
        "Answer: yes\nThat was hasty.\nAnswer: no\nOr",
        "Yes. But is it alive? No. Tables are wood, and",
        "analysisYes, tables have legs. We",
        "thought\nYes, tables have legs. We",
    ],
)
def test_a_cut_reply_that_was_still_reasoning_does_not_count(cut):
    assert find_answer_before_cut(cut) is None


def test_a_cut_reply_that_was_turning_against_its_concession_does_not_count():
    assert find_answer_before_cut("True, ducks have wings, but toys can") is None


def test_a_cut_reply_ends_its_sentences_in_its_own_script():
    assert find_answer_before_cut("हाँ। बर्फ") == "हाँ।"
