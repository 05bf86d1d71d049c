"""Read a yes or a no from free text. A reply that does not clearly give one of them is unreadable.

The reply loses its thoughts (`thinking`) and its markup (`reply_formats`). Each yes and no in what is left
gets a role (`reply_verdicts`), and this module decides between them.
"""

import re

from mindpixel.core.answer_words import ANSWER_WORDS
from mindpixel.core.caching import cache_short_texts
from mindpixel.core.normalization import normalize
from mindpixel.core.reply_formats import to_plain_text
from mindpixel.core.reply_verdicts import Role, Verdict, find_verdicts
from mindpixel.core.thinking import remove_thoughts, remove_unmarked_thought

# Each result stores this version. Raise it whenever any reply would be read differently.
READER_VERSION = "2"

# These count only as the opening sentence of a reply that has no other verdict.
_OPENING_WORD_ANSWERS = {"correct": True, "incorrect": False}
# A question and its answer on one line may be followed by this many sentences of explanation.
_MAX_SENTENCES_AFTER_STEP = 2

_ANSWER_LABEL = re.compile(r"^(?:final )?answer ?[:=]")
_NEXT_QUESTION = re.compile(
    r"\n\W{0,4}(?:(?:question|q|statement|user|human)(?: ?\d{1,3})?\W{0,3}:|user\n|answer with one word)"
)
_LETTER = re.compile(r"[^\W\d]")
_CONTRAST = re.compile(
    r"\b(?:but|however|though|yet|whereas|nevertheless|on the other hand|in rare cases"
    r"|mais|aber|pero|mas|ma|но)\b|但|不过|しかし"
)
_CONCESSION = re.compile(
    r"\W*+(?:(?:yes|well),? )?(?:(?:it|that)(?:'s| is) )?(?:true|correct)(?: ?,| that\b)"
)
_CONSEQUENCE = re.compile(r"\b(?:so|therefore|thus|hence|which means|that means)\b")
_NEGATION = re.compile(r"\b(?:not|cannot|never)\b|n't\b")
_NUMBERED_STEP = re.compile(r"\bstep \d")
_SENTENCE_END = re.compile(r"[.!\n]")
_SENTENCE = re.compile(r"([^.!?\n]*+)([.!?\n]|\Z)")
_SECOND_THOUGHT = re.compile(
    r"\W*+(?:but|wait|hm+|actually|or|so|however|is (?:that|this) (?:right|correct))\b"
)
_RESTRICTION = re.compile(r"\W*+(?:but )?(?:if|when|unless|only|for|in|assuming|provided)\b")
_BARE_LINE = re.compile(r"^[^\w\n]*+(?:\w[.)] ?)?(?:yes|no|true|false)[^\w\n?]*+$", re.MULTILINE)


def read_answer(reply: str) -> bool | None:
    """Return True for yes, False for no, and None when the reply is unreadable."""
    return _parse_reply_cached(reply)


def without_thinking(text: str) -> str:
    """Return the text outside a model's thoughts, or an empty string if a thought never ends.

    A chat template may open the thought itself, so all text before an unmatched closing tag counts as
    thought.
    """
    return remove_thoughts(text)


def opens_with_concession(reply: str) -> bool:
    """Return whether the reply grants a point and then turns against it, as in "True, it has wings, but"."""
    return _find_turn_after_concession(_to_text(reply)) is not None


def _to_text(reply: str) -> str:
    return to_plain_text(remove_unmarked_thought(remove_thoughts(normalize("NFKC", reply))))


def _find_turn_after_concession(text: str) -> re.Match[str] | None:
    concession = _CONCESSION.match(text)
    return _CONTRAST.search(text, concession.end()) if concession else None


def _parse_reply(reply: str) -> bool | None:
    text = _to_text(reply)
    unlabelled = _ANSWER_LABEL.sub("", text).strip(" \n.!()[]{}")
    if unlabelled in ANSWER_WORDS:
        return ANSWER_WORDS[unlabelled]
    verdicts, doubts = find_verdicts(text)
    if (turn := _find_turn_after_concession(text)) and all(v.end <= turn.start() for v in verdicts):
        return None
    if not verdicts:
        return _OPENING_WORD_ANSWERS.get(re.split(r"[.!,\n]", unlabelled, maxsplit=1)[0].strip())
    end = _find_end_of_answer(text, verdicts)
    verdicts = [verdict for verdict in verdicts if verdict.start < end]
    answer = _decide(text[:end], verdicts)
    is_doubted = any(verdicts[-1].start < doubt.start < end and doubt.answer != answer for doubt in doubts)
    return None if is_doubted else answer


_parse_reply_cached = cache_short_texts(_parse_reply, maxsize=1024)


def _find_end_of_answer(text: str, verdicts: list[Verdict]) -> int:
    """Return where a model that has answered goes on to set itself another question, or else the text's end.

    Questions are steps, and no new start, if the reply began with one and later draws its own conclusion.
    """
    question = _NEXT_QUESTION.search(text, verdicts[0].start)
    if not question:
        return len(text)
    earlier = [verdict for verdict in verdicts if verdict.start < question.start()]
    later = verdicts[len(earlier) :]
    concludes_later = len(later) > 1 and later[-1].concludes
    if not earlier or (concludes_later and all(v.after_question and not v.concludes for v in earlier)):
        return len(text)
    return question.start()


def _decide(text: str, verdicts: list[Verdict]) -> bool | None:
    if (closing := _find_closing_answer(text, verdicts)) is not None:
        later = [verdict for verdict in verdicts[closing:] if verdict.role is not Role.FIELD]
        return _agreed_answer(later) if _overrides(text, verdicts[closing], verdicts[:closing]) else None
    roles = [verdict.role for verdict in verdicts]
    if Role.OPENING in roles:
        return _agreed_answer(verdicts)
    # A verdict in the middle that is followed by "but" was a concession or a step.
    if _CONTRAST.search(text, verdicts[-1].end):
        return None
    if roles[-1] is Role.INFERRED:
        return _agreed_answer([v for v in verdicts if v.role not in (Role.STEP, Role.FIELD)])
    if roles[-1] in (Role.STEP, Role.FIELD) and not _is_echoed_question(text, verdicts[-1]):
        return None
    return _agreed_answer(verdicts)


def _agreed_answer(verdicts: list[Verdict]) -> bool | None:
    answers = {verdict.answer for verdict in verdicts}
    return answers.pop() if len(answers) == 1 else None


def _find_closing_answer(text: str, verdicts: list[Verdict]) -> int | None:
    """Return the index of the last verdict that is given as the reply's answer, if there is one."""
    last = verdicts[-1]
    if text[last.start : last.end].split()[-1] in ANSWER_WORDS and not _LETTER.search(text, last.end):
        if last.role is Role.INFERRED:
            return len(verdicts) - 1
        # One word on the last line closes the reasoning, unless it ends a list of options.
        bare_lines = [line.end() for line in _BARE_LINE.finditer(text)]
        stands_alone = last.role is Role.PASSING and len(bare_lines) == 1 and bare_lines[0] >= last.end
        if stands_alone and not any(verdict.role in (Role.OPENING, Role.STATED) for verdict in verdicts):
            return len(verdicts) - 1
    return max((index for index, verdict in enumerate(verdicts) if verdict.role is Role.STATED), default=None)


def _overrides(text: str, closing: Verdict, earlier: list[Verdict]) -> bool:
    """Return whether the closing answer stands, although the reply may have opened with or stated the other.

    It does not if it is restricted to a special case, may answer a new question, or comes as the second of
    two options.
    """
    contrary = [
        verdict
        for verdict in earlier
        if verdict.role in (Role.OPENING, Role.STATED) and verdict.answer not in (None, closing.answer)
    ]
    if not contrary:
        return True
    first = contrary[-1]
    between = text[first.end : closing.start]
    is_final = "final" in text[max(closing.start - 20, first.end) : closing.end]
    if _RESTRICTION.match(text[closing.end :].partition(".")[0].partition("\n")[0]):
        return False
    if first.role is Role.STATED and not is_final and not _LETTER.search(between.replace("answer", "")):
        return False
    if closing.concludes and first.after_question and not first.concludes:
        return True
    return not any(
        match[2] == "?"
        and not _SECOND_THOUGHT.match(match[1])
        and (closing.after_question or between[match.end() : match.end() + 2].lstrip(" ").startswith("\n"))
        for match in _SENTENCE.finditer(between)
    )


def _is_echoed_question(text: str, step: Verdict) -> bool:
    """Return whether a step can be taken for the answer, because the reply's question seems to be ours.

    It can if it ends the reply, or if only an explanation follows, and no further reasoning.
    """
    before = text[: step.start]
    sentences = [part for part in _SENTENCE_END.split(text[step.end :])[1:] if _LETTER.search(part)]
    if not sentences or sentences[0].lstrip().startswith("explanation"):
        return True
    rest = " ".join(sentences)
    if before.count("?") > 1 or _NUMBERED_STEP.search(before) or _CONSEQUENCE.search(rest):
        return False
    if before.rstrip(" ").endswith("\n"):
        return True
    opens_reply = not _SENTENCE_END.search(before)
    return (
        opens_reply
        and len(sentences) <= _MAX_SENTENCES_AFTER_STEP
        and not (step.answer and _NEGATION.search(rest))
    )
