import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.core.answers import read_answer, without_thinking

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


THOUGHT = "Ostriches run, so yes. Final answer: yes. Hmm, it asks about flight."
# Each pair starts a thought and ends it.
THOUGHT_FORMATS = [
    ("<think>\n", "\n</think>\n\n"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel|>commentary<|message|>", "<|end|><|channel|>final <|constrain|>json<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
]


@pytest.mark.parametrize(("start", "end"), THOUGHT_FORMATS)
def test_each_makers_thoughts_are_dropped(start, end):
    assert without_thinking(f"{start}{THOUGHT}{end}No") == "No"
    assert read_answer(f"{start}{THOUGHT}{end}No") is False
    assert read_answer(f"{THOUGHT}{end}No") is False
    assert read_answer(f"{start}{THOUGHT}") is None
    assert read_answer(f"{start}{THOUGHT}{end}") is None


@pytest.mark.parametrize(
    "reply",
    [
        f"Here is my thought process: {THOUGHT} Here is my response: No",
        f"Here are my reasoning steps:\n{THOUGHT}\n[BEGIN FINAL RESPONSE]\nNo\n[END FINAL RESPONSE]",
        f"Thinking...\n{THOUGHT}\n...done thinking.\n\nNo",
        f"analysis {THOUGHT} assistant final No",
        f"thought\n{THOUGHT}No, they cannot. They are too heavy.",
        f"thought\n{THOUGHT}\nNo",
        f"{THOUGHT}<|close|>think<|sep|><|open|>response<|sep|>No<|close|>response<|sep|>",
        "thought\nNo",
        "finalNo",
    ],
)
def test_thoughts_that_are_marked_with_words_are_dropped(reply):
    assert read_answer(reply) is False


@pytest.mark.parametrize(
    "text",
    ["analysis of variance is hard", "Analysis: it sinks", "Yes. Here is my response: fine", "finally"],
)
def test_ordinary_words_start_no_thought(text):
    assert without_thinking(text) == text


CLOSING_ANSWERS = {
    "True, ducks have wings, but toys cannot fly. So the answer is no.": False,
    "True, penguins do not, but most birds fly. So yes.": True,
    "Is a candle hot? Yes. Is it a star? No. Therefore, the answer is no.": False,
    "Is a whale a fish? No. It is a mammal, which means that the answer is yes.": True,
    "Is a whale a fish? No. Mammals have lungs, making the answer yes.": True,
    "Has it legs? Yes. It is a table though, leaving us with an answer of no.": False,
    "Has it legs? Yes. But it is a table. So no, it cannot walk.": False,
    "Has it legs? Yes. Since it is a table, the answer must be no.": False,
    "Has legs: yes\nIs alive: no\nVerdict: no": False,
    "Yes, tables have legs. But they are furniture. So, no.": False,
    "Yes, tables have legs. But they are furniture. The answer is no.": False,
    "Yes. Wait, no.": False,
    "Yes, it has legs. It is furniture, and that is why the answer is no.": False,
    "Has it legs? Yes. This means the statement is false.": False,
    'The answer to "Can a table walk?" is no.': False,
    "It is hard to call this true or false. Maybe. Overall, my answer is yes.": True,
    "Answer: no\nSorry, I had that backwards.\n**Answer:** yes": True,
    "The answer is yes.\nWait, is that right?\nTables stand still. So the answer is no.": False,
    "Tables have legs, so yes, in a sense. They never move.\n\n**No**": False,
    "Some do, yes. Most do not.\n\n### Answer\nNo": False,
    "At first sight, yes. But $\\boxed{\\text{No}}$": False,
    "<answer>yes</answer> I had that backwards. <answer>no</answer>": False,
    "Q: Has it legs?\nA: Yes\nQ: Is it alive?\nA: No\nFinal answer: no": False,
    "Question 1: Has it legs? Yes.\nQuestion 2: Is it alive? No.\nSo the answer is no.": False,
    "Answer: no\nConfident: yes": False,
    "The answer is yes because ice is cold.": True,
    "A) Yes\nB) No\nAnswer: B) No": False,
    "Ja, Tische haben Beine. Sie leben aber nicht. Die Antwort ist nein.": False,
    "是的，桌子有腿。但它不是动物。所以答案是否定的。": False,
}
ANSWERS_THAT_STAND = {
    "True, ducks have wings.": True,
    "True. Most birds fly, but penguins do not.": True,
    "Yes, most birds fly. However, penguins do not.": True,
    "Great question! Yes, most birds fly. But not all.": True,
    "Generally, yes, but there are exceptions.": True,
    "Can a table walk? No. It is furniture.": False,
    "Can a table walk?\nNo. It is furniture. It has no muscles. It stays put.": False,
    "Question: Do birds fly?\nAnswer: Yes. However, penguins do not.": True,
    "Q: Is ice cold?\nA: Yes\nQ: Is fire cold?\nA: No": True,
    "Question: Is fire cold?\nAnswer: No\n\nQuestion: Is ice cold?\nSo the answer is yes": False,
    "Yes\n\nStatement: Fire is cold.\nAnswer: no": True,
    "Yes<|im_end|>\n<|im_start|>user\nFire is cold.<|im_end|>\nThe answer is no.": True,
    "Reply with yes or no.\nTables can walk.\nNo": False,
    "Yes. You have to wait for it to freeze.": True,
    "Assistant: No, but it has legs.": False,
    "No<｜end▁of▁sentence｜>": False,
    "No<turn|>": False,
    "Based on physics, yes. But it varies.": True,
    "Is ice cold? Yes.\nExplanation: it is frozen, so it is cold.": True,
    "Is ice cold?\nYes.\nAnything else?": True,
}
FIELDS = {
    'Sure, here it is: {"sure": true, "Answer": "No"} I hope that helps.': False,
    '{"steps": [{"question": "Legs?", "answer": "yes"}], "final answer": "no"}': False,
    '{"answer": "no", "steps": [{"answer": "yes"}]}': False,
    '{"result": {"confident": false, "answer": "S\\u00cd"}}': True,
    "{'certain': True, 'answer': 'no'}": False,
    '{"answer": "no", "reason": "Yes, it has legs, bu': False,
    '{"isCorrect": false}': False,
    '{"answer": 1}': True,
    'Yes. {"confidence": 0.9}': True,
    '{"is_false": true}': None,
    '{"yes": 0, "no": 1}': None,
    '{"sure": true, "ans': None,
}
IN_DOUBT = [
    "True, ducks have wings, but toys cannot fly.",
    "**True**, but toys cannot fly.",
    "That's true, ducks have wings. However, toys cannot fly.",
    "Correct, ducks have wings, but toys cannot fly.",
    "Yes, it is true that ducks have wings, but toys cannot fly.",
    "Has a table legs? Yes. However, it is furniture and stays put.",
    "Has a table legs? Yes. It is furniture, so it stays put.",
    "Has a table legs? Yes. Furniture cannot walk.",
    "Has a table legs? Yes, but it stays put.",
    "Has it legs? Yes. Is it alive? No.",
    "Let me think. Is a whale a fish? No. Whales have lungs.",
    "Has legs: yes. But it is furniture.",
    "Tables have legs, yes, but they stay put.",
    "At first glance, the answer is yes. But tables stay put.",
    "The answer is yes. Wait, I misread the question.",
    "Yes, it could be. So the answer is unclear.",
    "Yes. But is it alive? No. It stays put.",
    "No, fish do not fly. For flying fish, the answer is yes.",
    "No, fish do not fly. The answer is yes, if you count gliding.",
    "Yes, ice is cold. So no, it is not hot.",
    "Yes\n\nIs fire cold?\nAnswer: no",
    "Yes\n\nIs fire cold?\nFire burns. So the answer is no.",
    "Yes if it is frozen, no otherwise.",
    "If it is frozen, the answer is yes. Otherwise, the answer is no.",
    "If frozen: yes",
    "Answer: yes\nAnswer: no",
    "Answer: yes\nor\nAnswer: no",
    'End with "So the answer is yes" or "So the answer is no".',
    "Answer yes if it is true, otherwise answer no.",
    "\\boxed{yes} or \\boxed{no}",
    "<answer>yes</answer> or <answer>no</answer>",
    "Options:\n- Yes\n- No",
    "A: Yes\nB: No",
    "That does not mean the answer is yes.",
    "It is a myth that the answer is yes.",
    "Nothing here suggests that the answer is yes.",
    "thought\nTables have legs, so yes. Then again",
    "Oui, et non.",
    "Yes, it has legs. Being furniture turns the answer into no.",
    "Has it legs? Yes. That makes it a no.",
    "Step 1: Has it legs? Yes.\nStep 2: It is furniture.",
    "Some say: yes.",
    "We cannot conclude that the answer is yes.",
    'Many would say, "Yes." They are wrong.',
]


@pytest.mark.parametrize(("reply", "meaning"), (CLOSING_ANSWERS | ANSWERS_THAT_STAND | FIELDS).items())
def test_the_replys_own_answer_is_told_from_its_steps(reply, meaning):
    assert read_answer(reply) is meaning


@pytest.mark.parametrize("reply", IN_DOUBT)
def test_a_reply_that_leaves_doubt_is_unreadable(reply):
    assert read_answer(reply) is None


@given(
    st.lists(st.sampled_from([*IN_DOUBT, *CLOSING_ANSWERS, *FIELDS, "\n", " ", "?", ":", "-"])).map("".join)
)
def test_any_mixture_of_replies_can_be_read(reply):
    assert read_answer(reply) in (True, False, None)
