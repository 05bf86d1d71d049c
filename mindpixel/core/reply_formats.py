"""Turn a reply in JSON, XML, LaTeX or Markdown into plain sentences in lower case."""

import json
import re
from typing import Any

from mindpixel.core.answer_words import fold_answer

# A failed attempt to parse JSON takes time in step with the whole reply, so the attempts are limited.
_MAX_JSON_OBJECTS = 20
# The first of these keys that an object has holds its answer. Keys are compared by their letters alone.
_MAIN_KEYS = ("finalanswer", "answer", "verdict", "response", "result", "label", "conclusion", "decision")
_ANSWER_KEYS = (
    *_MAIN_KEYS,
    *("reply", "prediction", "output", "judgment", "judgement", "choice", "yesorno", "yesno", "trueorfalse"),
    *("istrue", "true", "truth", "truthvalue", "iscorrect", "correct", "agree", "isyes", "yes", "value"),
    *("答案", "回答", "respuesta", "resposta", "réponse", "antwort", "risposta", "ответ"),
)
_JSON_START = re.compile(r'\{\s*+"')
# One field of something that is nearly JSON, such as a Python dict or an object that was cut off.
_LOOSE_FIELD = re.compile(
    r"""[{,]\s*+(["'])([\w -]{1,40})\1 ?: ?(true|false|"[^"\n]{0,2000}+"?|'[^'\n]{0,2000}+'?)?"""
)
_ANSWER_TAG = re.compile(r"<(?:final_)?answer>([^<]*+)</(?:final_)?answer>")
_NOTHING_BUT_OR = re.compile(r"\W*+(?:or\W*+)?")
_BOX = re.compile(r"\\boxed\b|<\|begin_of_box\|>")
# The options repeated from the prompt, as in "Answer (yes/no): yes".
_ECHOED_OPTIONS = re.compile(
    r"\((?:yes|true) ?(?:[/|]|or) ?(?:no|false)\)|(?:yes|true) ?(?:[/|]|or) ?(?:no|false):"
)
# Both permitted endings, as in "The answer is yes. Or: the answer is no."
_ALTERNATIVES = re.compile(
    r"\b(yes|no|true|false)\W{0,8}(?:\bor\b|[/|])\W{0,8}(?:(?:so|therefore|the|my|final|answer|is)\W{1,4}){0,6}"
    r"(?!\1)(?:yes|no|true|false)\b(?! \w)"
)
# LaTeX commands, code fences, XML tags and the special tokens of chat templates.
_MARKUP = re.compile(
    r"\\(?:text|math)[a-z]{0,2}\b|```[a-z]{0,10}\n|```json|\[end final response\]"
    r"|<\|(?:open|close)\|>[a-z]{1,20}<\|sep\|>|<(?!(?:yes|no|true|false)>)[/|]?[a-z_▁]{1,30}\|?>"
)
# The end of a quoted question is not the end of the sentence, as in: The answer to "Is it wet?" is yes.
_END_OF_QUOTATION = re.compile(r"[.?!][\"”'](?= is )")
_PUNCTUATION = str.maketrans("’。।॥۔؟、،؛", "'....?,,;")
# Thai has no commas, and puts a space between clauses.
_THAI_SPACE = re.compile("(?<=[\u0e00-\u0e7f]) (?=[\u0e00-\u0e7f])")
# Markdown, emoji and quotes: all but words, apostrophes inside them, and the punctuation of sentences.
# The range keeps the vowel signs of the Indic scripts and of Thai.
_DECORATION = re.compile(r"[^\w\s.,;:!?/'()\[\]{}=—–\-\u0900-\u0e7f]|_|(?<![a-z])'|'(?![a-z])")


def to_plain_text(reply: str) -> str:
    """Return the reply's sentences. An answer in a field or a box comes after a label such as "answer:"."""
    text = _replace_json(_select_tagged_answer(fold_answer(reply)))
    text = _LOOSE_FIELD.sub(_replace_loose_field, text).translate(_PUNCTUATION)
    text = _MARKUP.sub("\n", _BOX.sub("\nfinal answer: ", text))
    text = _ALTERNATIVES.sub("yes or no", _ECHOED_OPTIONS.sub("", text))
    text = _DECORATION.sub(" ", _THAI_SPACE.sub(",", _END_OF_QUOTATION.sub("", text)))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _select_tagged_answer(text: str) -> str:
    """Return what the last <answer> tag holds, or the whole text if it has no such tag.

    Tags that are offered as options, or that answer different questions, are all returned.
    """
    parts = _ANSWER_TAG.split(text)
    answers, gaps = parts[1::2], parts[2:-1:2]
    if any("?" in gap or _NOTHING_BUT_OR.fullmatch(gap) for gap in gaps):
        return "\n".join(answers)
    return answers[-1] if answers else text


def _replace_json(text: str) -> str:
    """Replace each JSON object with its answer, or with nothing if it has none."""
    decoder = json.JSONDecoder(strict=False)
    parts = []
    copied = position = 0
    for _ in range(_MAX_JSON_OBJECTS):
        if not (start := _JSON_START.search(text, position)):
            break
        try:
            fields, position = decoder.raw_decode(text, start.start())
            parts += [text[copied : start.start()], _describe_fields(fields)]
            copied = position
        except (ValueError, RecursionError):
            position = start.end()
    return "\n".join([*parts, text[copied:]])


def _describe_fields(fields: dict[str, Any]) -> str:
    values = {_normalize_key(key): value for key, value in fields.items()}
    if "yes" in values and "no" in values:
        return ""
    for key in _ANSWER_KEYS:
        if key in values:
            value = values[key]
            return (
                _describe_fields(value) if isinstance(value, dict) else f"answer: {fold_answer(str(value))}"
            )
    return ""


def _replace_loose_field(field: re.Match[str]) -> str:
    return f"\nanswer: {field[3] or ''}" if _normalize_key(field[2]) in _MAIN_KEYS else "\n"


def _normalize_key(key: str) -> str:
    return re.sub(r"[\W_]", "", key)
