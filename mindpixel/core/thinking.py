"""Remove a model's thoughts from its reply, in the formats of the makers' chat templates."""

import re
from collections import deque

# Only this many of the last pieces of text before thoughts are kept.
_MAX_PARTS_BEFORE_THOUGHTS = 20

_NAME = r"(?:[a-z]{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
_HARMONY_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
# Each row has the patterns that start a thought and that end it.
_FORMATS = (
    # <think> of DeepSeek and Qwen, <seed:think>, [THINK] of Magistral, ◁think▷ of Kimi, and their like.
    (rf"[<\[◁]{_NAME}[>\]▷]", rf"[<\[◁]/{_NAME}[>\]▷]"),
    # Kimi K3.
    (r"<\|open\|>think<\|sep\|>", r"<\|close\|>think<\|sep\|>"),
    # Gemma 4, and MedGemma.
    (r"<\|channel>", r"<channel\|>"),
    (r"<unused94>", r"<unused95>"),
    # gpt-oss.
    (
        rf"{_HARMONY_CHANNEL}(?:analysis|commentary)",
        rf"{_HARMONY_CHANNEL}final(?: ?<\|constrain\|>\w{{1,20}})? ?<\|message\|>",
    ),
    # gpt-oss without its special tokens, which leaves the names of the channels joined to the text.
    (r"(?-i:\Aanalysis(?=[\w\"'*]))", r"(?-i:assistantfinal|\Afinal(?=[A-Z]))"),
    # Command, and Apertus.
    (r"<\|start_thinking\|>", r"<\|end_thinking\|>"),
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
)
# Apriel and `ollama run` start a thought with ordinary words, so only its end is certain.
_OTHER_ENDS = (r"\[begin final response\]", r"\.\.\.done thinking\.")
_STARTS, _ENDS = zip(*_FORMATS, strict=True)
_THOUGHT_TAG = re.compile(f"{'|'.join(_STARTS)}|(?P<end>{'|'.join(_ENDS + _OTHER_ENDS)})", re.IGNORECASE)
# Granite, and gpt-oss with spaces for its tokens, mark both ends with ordinary words. So both must be there.
_THOUGHT_IN_WORDS = re.compile(
    r"Here(?: is|'s) my thought process:.*?Here(?: is|'s) my response:|analysis\s.*?assistant\sfinal\s",
    re.DOTALL,
)
# A server that drops Gemma's special tokens leaves this, and joins the answer to the thought's last sentence.
_UNMARKED_THOUGHT = "thought\n"
_JOINED_SENTENCE = re.compile(r"(?<=[a-z)\"][.!?])(?=\**[A-Z])")
_SENTENCE_START = re.compile(r"(?<=[.!\n])(?=[^\w.!\n]*\w)")


def remove_thoughts(text: str) -> str:
    """Return the text outside the marked thoughts, or an empty string if a thought never ends."""
    text = text.strip()
    if thought := _THOUGHT_IN_WORDS.match(text):
        text = text[thought.end() :]
    visible_parts: deque[str] = deque(maxlen=_MAX_PARTS_BEFORE_THOUGHTS)
    start, thinking = 0, False
    for tag in _THOUGHT_TAG.finditer(text):
        closing = bool(tag["end"])
        if not thinking and closing:
            visible_parts.clear()
        elif not thinking:
            visible_parts.append(text[start : tag.start()])
        start, thinking = tag.end(), not closing
    return "" if thinking else "\n".join([*visible_parts, text[start:]]).strip()


def remove_unmarked_thought(text: str) -> str:
    """Return only the end of a reply that opens with a thought whose closing token was dropped.

    That is the text after the last sentence with no space behind it, or else the last sentence. This may
    drop some of the reply too, so it suits reading a yes or a no, and not showing the reply.
    """
    if not text.startswith(_UNMARKED_THOUGHT):
        return text
    parts = _JOINED_SENTENCE.split(text)
    return parts[-1] if len(parts) > 1 else _SENTENCE_START.split(text)[-1]
