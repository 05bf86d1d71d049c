import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.core.answers import read_answer

YES = [
    *("yes", "Y", "TRUE", "1", "**Yes**", "Yes.", " yes\n", '"Yes"', "`yes`", "Ｙｅｓ", "是的。", "Sí", "हाँ"),
    "Yes, water is wet.",
    "Yes, no doubt about it.",
    "Yes it is",
    "Yes - fish swim",
    "The answer is yes.",
    "I think yes",
    "This statement is true.",
    "Some would say no. Final answer: **Yes**",
    "Question: Is water wet?\nAnswer: Yes",
    "Is it yes or no? Yes.",
    '{"answer": true}',
    r"\boxed{\text{Yes}}",
    "<answer>yes</answer>",
    "no, wait</think>Yes",
    "Yes<|im_end|>",
    "Yes<end_of_turn>",
    "Yes water is wet",
    "Yes, 1 minus 1 is zero. The answer is 0.",
    "The answer to your question is yes.",
    'The statement "water is wet" is true.',
    "Correct. Water is wet.",
    "Answer (yes/no): yes",
]
NO = [
    *("no", "N", "false", "0", "(no)", "Answer: no", "No!", "Nope", "- No", "# No", "Not true.", "нет"),
    "<think>yes?</think>No",
    "<think>\nYes. Yes.\n</think>\n\nNo, it is not.",
    "No, that is not true.",
    "No, no one can fly.",
    "No it isn't",
    "No. I don't know any fish that talks.",
    "Stones do not eat, so no.",
    "No, 3-2 is not 2. The correct answer is 1.",
    "No.\n\nQuestion: Is water wet?\nAnswer: Yes",
    "No. Some might think the answer is yes.",
    "No, a fish cannot ride a bike. If you mean a cartoon, the answer is yes.",
    "The answer would be no.",
    "**No** a stone cannot swim",
    "Absolutely not.",
    "Certainly! The answer is no.",
    "True or False: False",
    '```json\n{"answer": "no", "confident": true}\n```',
    "<answer>No</answer><reasoning>Yes, well.</reasoning>",
    "[THINK]Yes, hmm[/THINK]No",
    "<|channel|>analysis<|message|>Yes.<|end|><|start|>assistant<|channel|>final<|message|>No",
]
UNREADABLE = [
    *("", "  ", "I don't know", "eyes", "cannot say", "yes and no", "No idea", "<think>yes", "N/A", "42"),
    *("Yes/No", "yes or no?", "Yes?", "No one knows", "No-one knows", "No comment", "Nobody", "yesterday"),
    "Yes. No.",
    "Yes, and no.",
    "Well, yes and no: it depends.",
    "Neither yes nor no",
    "I can't answer yes or no.",
    "I cannot say yes",
    "Maybe, maybe not",
    "No, I don't know.",
    "<think>a</think>No<think>yes",
    "Answer: yes or no",
    "There is no answer",
    "Many people assume the answer is yes, but it is actually wrong.",
    "It is not (strictly) true.",
    "It is not, of course, true.",
    "It's true that some do, but most do not.",
    "It depends on the context. If frozen, yes.",
    '{"response": "unknown", "valid": true}',
    "[THINK]Yes, hmm",
]


@pytest.mark.parametrize(
    ("reply", "meaning"),
    [
        *((reply, True) for reply in YES),
        *((reply, False) for reply in NO),
        *((reply, None) for reply in UNREADABLE),
    ],
)
def test_replies_are_read_as_meant(reply, meaning):
    assert read_answer(reply) is meaning


@given(st.text(), st.sampled_from([("Yes", True), ("no.", False), ("", None)]))
def test_thinking_never_decides(thought, answer):
    assert read_answer(f"<think>{thought}</think>{answer[0]}") is answer[1]


@given(st.booleans(), st.text("*_`\"' \n\t#>", max_size=6), st.text("*_`\"' \n.!", max_size=6))
def test_decoration_changes_nothing(meaning, before, after):
    assert read_answer(before + ("Yes" if meaning else "No") + after) is meaning


@given(st.text("abcdefghijklm", min_size=2), st.sampled_from(["yes", "no", "true"]))
def test_an_answer_inside_a_word_is_none(letters, answer):
    assert read_answer(letters + answer) is None
    assert read_answer(answer + letters) is None
