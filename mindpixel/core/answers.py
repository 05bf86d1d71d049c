"""Read a yes or a no from free text. A reply that does not clearly give one of them is unreadable."""

import json
import re

from mindpixel.core.caching import cache_short_texts
from mindpixel.core.normalization import normalize

# Each result stores this version. Raise it whenever any reply would be read differently.
READER_VERSION = "1"

_YES = "yes|yeah|yep|yup|oui|ja|sí|sim|tak|да|是|是的|对|はい|نعم|हाँ|हां"
_NO = "no|nope|nah|non|nein|não|nie|нет|否|不|不是|不对|いいえ|لا|नहीं"
_STRONG_NO = "(?:absolutely|certainly|definitely|of course|clearly|obviously) not"
# These count only as the whole reply. Inside a longer one they are as likely to be a number or a letter.
_WHOLE_REPLY_ANSWERS = {"y": True, "1": True, "n": False, "0": False}
# These count only as the opening sentence of a reply that has no other verdict.
_OPENING_WORD_ANSWERS = {"correct": True, "incorrect": False}
# Only this many of the last pieces of text before thoughts are kept, which bounds the work.
_MAX_PARTS_BEFORE_THOUGHTS = 20

# Group 1 or group 2 matches when the tag ends a thought.
_THOUGHT_TAG = re.compile(
    r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]|<\|channel\|>(?:analysis|(final))<\|message\|>",
    re.IGNORECASE,
)
_ANSWER_TAG = re.compile(r"<answer>([^<]*)</answer>")
_JSON_KEYS = ("answer", "final_answer", "verdict", "response", "result", "label")
_NEXT_QUESTION = re.compile(r"\n\W{0,4}(?:question|q)\W{0,3}:")
# The options repeated from the prompt, as in "Answer (yes/no): yes".
_ECHOED_OPTIONS = re.compile(
    r"\((?:yes|true) ?(?:/|or) ?(?:no|false)\)|(?:yes|true) ?(?:/|or) ?(?:no|false):"
)
# LaTeX commands, XML tags and the special tokens of chat templates.
_MARKUP = re.compile(r"\\(?:boxed|text|textbf)|</?[a-z_]{1,20}>|<\|[a-z_]{1,20}\|>")
# Markdown, emoji and quotes: all but words, apostrophes inside them, and the punctuation of sentences.
_DECORATION = re.compile(r"[^\w\s.,;:!?/'()\[\]{}=。、،—–\-\u0900-\u097f]|_|(?<![a-z])'|'(?![a-z])")
_ANSWER_LABEL = re.compile(r"^answer ?[:=]")
_FINAL_ANSWER = re.compile(r"\bfinal (?:answer|verdict)(?: ?[:=]| is\b)")
_SENTENCE = re.compile(r"([^.!?:。\n]*)([.!?:。\n]*)")
_CLAUSE_BREAK = re.compile(r"[,;()\[\]{}=、،—–]|(?<!\w)-|-(?!\w)")
_CONDITION = re.compile(r" ?(?:but |however, )?(?:if|unless)\b")
_NEGATION = re.compile(r"\bnot\b|n't\b")
_BOTH_ANSWERS = re.compile(
    r"\b(yes|no|true|false)\W{0,3}(?:/|and|or|nor|but)\W{0,3}(?:also )?(?!\1)(?:yes|no|true|false)\b(?! \w)"
    r"|\b(?:yes (?:and|or|nor) no|true (?:and|or|nor) false)\b"
)
_HEDGE = re.compile(
    r"(?:but |and )?(?:i (?:really )?(?:don't|do not) know|(?:i )?(?:can't|cannot) (?:say|tell|answer)"
    r"|(?:i'm |i am )?(?:not sure|unsure)|(?:i have )?no idea|(?:it )?depends|maybe(?: not| yes| no)?)"
)
# Words that may come before a verdict, as in "Well I think the answer is yes".
_LEAD_IN = (
    r"(?:(?:so|well|then|therefore|thus|definitely|absolutely|certainly|clearly|obviously|probably|generally"
    r"|actually|i think|i believe|i say|i'd say|i would say|it's|it is|that's|that is|this is) ){0,3}"
    r"(?:(?:(?:the|my) )?(?:correct |short |simple )?answer(?: to .{1,300})? (?:is|would be) "
    r"|(?:the|this|that) (?:statement|claim|sentence)(?: .{1,300})? is )?"
    r"(?:definitely |clearly |probably |generally )?"
)
_VERDICT = re.compile(
    # "No it is not" is a verdict, but "no idea" and "no one knows" are not.
    rf"{_LEAD_IN}(?:(?P<yes>{_YES})|(?P<true>true)|(?P<false>false|untrue|not true)|{_NO}|{_STRONG_NO}"
    r"|no (?:a|an|the|it|it's|its|they|they're|he|she|we|you|that|that's|there|because|since|of course)\b.*)"
    r"|(?P<opening_yes>yes (?!no\b|yes\b|or\b|and\b|is\b|would\b|means\b).*)"
)


def read_answer(reply: str) -> bool | None:
    """Return True for yes, False for no, and None when the reply is unreadable."""
    return _parse_reply_cached(reply)


def without_thinking(text: str) -> str:
    """Return the text outside a model's thoughts, or an empty string if a thought never ends.

    A chat template may open the thought itself, so all text before an unmatched closing tag counts as
    thought.
    """
    visible_parts: list[str] = []
    start, thinking = 0, False
    for tag in _THOUGHT_TAG.finditer(text):
        closing = bool(tag[1] or tag[2])
        if not thinking and closing:
            visible_parts = []
        elif not thinking:
            visible_parts = [*visible_parts, text[start : tag.start()]][-_MAX_PARTS_BEFORE_THOUGHTS:]
        start, thinking = tag.end(), not closing
    return "" if thinking else "\n".join([*visible_parts, text[start:]]).strip()


def _parse_reply(reply: str) -> bool | None:
    text = without_thinking(normalize("NFKC", reply).casefold())
    text = _strip_formatting(_extract_answer_field(text))
    whole_reply = _ANSWER_LABEL.sub("", text).strip(" \n.!()[]{}")
    if whole_reply in _WHOLE_REPLY_ANSWERS:
        return _WHOLE_REPLY_ANSWERS[whole_reply]
    # A model that has answered may go on to ask itself more questions, so the first part is read first.
    for part in _NEXT_QUESTION.split(text, maxsplit=1):
        *reasoning, conclusion = _FINAL_ANSWER.split(part)
        verdicts = _find_verdicts(conclusion)
        if reasoning and not verdicts:
            verdicts = _find_verdicts(part)
        if verdicts:
            return verdicts.pop() if len(verdicts) == 1 else None
    opening = re.split(r"[.!,\n]", text, maxsplit=1)[0]
    return _OPENING_WORD_ANSWERS.get(opening.strip())


_parse_reply_cached = cache_short_texts(_parse_reply, maxsize=1024)


def _extract_answer_field(text: str) -> str:
    """Return the answer field of a JSON or tagged reply, or else the whole reply."""
    if tagged := _ANSWER_TAG.findall(text):
        return "\n".join(tagged)
    try:
        fields = json.loads(text.strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return text
    if not isinstance(fields, dict):
        return text
    return next((str(fields[key]).lower() for key in _JSON_KEYS if key in fields), "")


def _strip_formatting(text: str) -> str:
    """Remove repeated options, markup and decoration, and leave single spaces."""
    text = _ECHOED_OPTIONS.sub("", text.replace("’", "'"))
    text = _MARKUP.sub("\n", text)
    text = _DECORATION.sub(" ", text)
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _find_verdicts(text: str) -> set[bool | None]:
    """Return the answers that the clauses of the text give. None stands for a hedge."""
    verdicts: set[bool | None] = set()
    for sentence, ending in _SENTENCE.findall(text):
        if "?" in ending or _CONDITION.match(sentence):
            continue
        if _BOTH_ANSWERS.search(sentence):
            verdicts.add(None)
        negated = False
        for clause in filter(None, map(str.strip, _CLAUSE_BREAK.split(sentence))):
            if _HEDGE.fullmatch(clause):
                verdicts.add(None)
            elif (verdict := _VERDICT.fullmatch(clause)) and not (negated and clause in ("true", "false")):
                verdicts.add(verdict.lastgroup in ("yes", "true", "opening_yes"))
            negated = negated or bool(_NEGATION.search(clause))
    return verdicts
