"""Reading a yes or a no out of free text. A reply that does not commit to one is unreadable."""

import json
import re

from mindpixel.core.caching import cache_short_texts
from mindpixel.core.normalization import normalize

# Results record this. Raise it whenever any reply would be read differently.
READER_VERSION = "1"

_YES = "yes|yeah|yep|yup|oui|ja|sí|sim|tak|да|是|是的|对|はい|نعم|हाँ|हां"
_NO = "no|nope|nah|non|nein|não|nie|нет|否|不|不是|不对|いいえ|لا|नहीं"
_STRONG_NO = "(?:absolutely|certainly|definitely|of course|clearly|obviously) not"
# These count only as the whole reply: inside one they are as likely to be a number or a letter.
_ALONE = {"y": True, "1": True, "n": False, "0": False}
# These count only as the opening sentence of a reply that has no other verdict.
_WEAK = {"correct": True, "incorrect": False}

_THOUGHT_TAG = re.compile(
    r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]|<\|channel\|>(?:analysis|(final))<\|message\|>",
    re.IGNORECASE,
)
_ANSWER_TAG = re.compile(r"<answer>([^<]*)</answer>")
_JSON_KEYS = ("answer", "final_answer", "verdict", "response", "result", "label")
_NEXT_QUESTION = re.compile(r"\n\W{0,4}(?:question|q)\W{0,3}:")
_ECHOED_OPTIONS = re.compile(
    r"\((?:yes|true) ?(?:/|or) ?(?:no|false)\)|(?:yes|true) ?(?:/|or) ?(?:no|false):"
)
_WRAPPING = re.compile(r"\\(?:boxed|text|textbf)|</?[a-z_]{1,20}>|<\|[a-z_]{1,20}\|>")
_DECORATION = re.compile(r"[^\w\s.,;:!?/'()\[\]{}=。、،—–\-\u0900-\u097f]|_|(?<![a-z])'|'(?![a-z])")
_LABEL = re.compile(r"^answer ?[:=]")
_FINAL = re.compile(r"\bfinal (?:answer|verdict)(?: ?[:=]| is\b)")
_SENTENCE = re.compile(r"([^.!?:。\n]*)([.!?:。\n]*)")
_CLAUSE_BREAK = re.compile(r"[,;()\[\]{}=、،—–]|(?<!\w)-|-(?!\w)")
_CONDITION = re.compile(r" ?(?:but |however, )?(?:if|unless)\b")
_NEGATION = re.compile(r"\bnot\b|n't\b")
_BOTH = re.compile(
    r"\b(yes|no|true|false)\W{0,3}(?:/|and|or|nor|but)\W{0,3}(?:also )?(?!\1)(?:yes|no|true|false)\b(?! \w)"
    r"|\b(?:yes (?:and|or|nor) no|true (?:and|or|nor) false)\b"
)
_HEDGE = re.compile(
    r"(?:but |and )?(?:i (?:really )?(?:don't|do not) know|(?:i )?(?:can't|cannot) (?:say|tell|answer)"
    r"|(?:i'm |i am )?(?:not sure|unsure)|(?:i have )?no idea|(?:it )?depends|maybe(?: not| yes| no)?)"
)
_LEAD_IN = (
    r"(?:(?:so|well|then|therefore|thus|definitely|absolutely|certainly|clearly|obviously|probably|generally"
    r"|actually|i think|i believe|i say|i'd say|i would say|it's|it is|that's|that is|this is) ){0,3}"
    r"(?:(?:(?:the|my) )?(?:correct |short |simple )?answer(?: to .{1,300})? (?:is|would be) "
    r"|(?:the|this|that) (?:statement|claim|sentence)(?: .{1,300})? is )?"
    r"(?:definitely |clearly |probably |generally )?"
)
_VERDICT = re.compile(
    # "No it is not" commits, where "no idea" and "no one knows" do not.
    rf"{_LEAD_IN}(?:(?P<yes>{_YES})|(?P<true>true)|(?P<false>false|untrue|not true)|{_NO}|{_STRONG_NO}"
    r"|no (?:a|an|the|it|it's|its|they|they're|he|she|we|you|that|that's|there|because|since|of course)\b.*)"
    r"|(?P<opening_yes>yes (?!no\b|yes\b|or\b|and\b|is\b|would\b|means\b).*)"
)


def read_answer(reply: str) -> bool | None:
    """True for yes, False for no, None when the reply is unreadable."""
    return _read_cached(reply)


def without_thinking(text: str) -> str:
    """The text outside its thoughts, and nothing if one never ends. A chat template may have opened it."""
    kept: list[str] = []
    start, thinking = 0, False
    for tag in _THOUGHT_TAG.finditer(text):
        closing = bool(tag[1] or tag[2])
        if not thinking:
            kept = [] if closing else [*kept, text[start : tag.start()]][-20:]
        start, thinking = tag.end(), not closing
    return "" if thinking else "\n".join([*kept, text[start:]]).strip()


def _read(reply: str) -> bool | None:
    text = _declared(without_thinking(normalize("NFKC", reply).casefold()))
    text = _WRAPPING.sub("\n", _ECHOED_OPTIONS.sub("", text.replace("’", "'")))
    text = re.sub(r"[^\S\n]+", " ", _DECORATION.sub(" ", text)).strip()
    if (alone := _LABEL.sub("", text).strip(" \n.!()[]{}")) in _ALONE:
        return _ALONE[alone]
    # A model that has answered may run on and ask itself more questions.
    for part in _NEXT_QUESTION.split(text, maxsplit=1):
        *reasoning, final = _FINAL.split(part)
        if verdicts := _verdicts(final) or (_verdicts(part) if reasoning else None):
            return verdicts.pop() if len(verdicts) == 1 else None
    return _WEAK.get(re.split(r"[.!,\n]", text, maxsplit=1)[0].strip())


_read_cached = cache_short_texts(_read, maxsize=1024)


def _declared(text: str) -> str:
    """The answer field of a structured reply, or else the whole reply."""
    if tagged := _ANSWER_TAG.findall(text):
        return "\n".join(tagged)
    try:
        fields = json.loads(text.strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return text
    if not isinstance(fields, dict):
        return text
    return next((str(fields[key]).lower() for key in _JSON_KEYS if key in fields), "")


def _verdicts(text: str) -> set[bool | None]:
    """What each clause commits to; None stands for a hedge."""
    found: set[bool | None] = set()
    for sentence, ending in _SENTENCE.findall(text):
        if "?" in ending or _CONDITION.match(sentence):
            continue
        if _BOTH.search(sentence):
            found.add(None)
        negated = False
        for clause in filter(None, map(str.strip, _CLAUSE_BREAK.split(sentence))):
            if _HEDGE.fullmatch(clause):
                found.add(None)
            elif (verdict := _VERDICT.fullmatch(clause)) and not (negated and clause in ("true", "false")):
                found.add(verdict.lastgroup in ("yes", "true", "opening_yes"))
            negated = negated or bool(_NEGATION.search(clause))
    return found
