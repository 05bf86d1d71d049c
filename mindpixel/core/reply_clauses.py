"""Read what one clause of a reply says. The clause is plain text in lower case, without punctuation."""

import re
from enum import Enum, auto
from typing import NamedTuple

from mindpixel.core.answer_words import CLEAR_WORDS, OPENING_WORDS
from mindpixel.core.caching import cache_short_texts


class Form(Enum):
    """The ways in which a clause bears on the answer."""

    WORD = auto()  # "no", "I think yes", "the statement is true"
    STATEMENT = auto()  # "the answer is no"
    QUALIFIED = auto()  # "for penguins the answer is no"
    HEDGE = auto()  # "it depends"
    MENTION = auto()  # "a toy turns the answer into no", which is enough for doubt and not for a reading
    RETRACTION = auto()  # "I misread the question"
    LABEL = auto()  # "final answer"
    FILLER = auto()  # "well", "therefore"
    OTHER = auto()


class Clause(NamedTuple):
    form: Form
    answer: bool | None = None
    # Whether it draws a conclusion from what came before, as with "so" or "final".
    concludes: bool = False


_PHRASES = {"untrue": False, "not true": False, "肯定的": True, "否定的": False} | {
    f"{adverb} not": False
    for adverb in ("absolutely", "certainly", "definitely", "of course", "clearly", "obviously")
}
_ANSWERS = CLEAR_WORDS | OPENING_WORDS | _PHRASES | {"correct": True, "incorrect": False}

_SO = (
    r"(?:this|that|which) means(?: that)?|putting (?:it|this)(?: all)? together"
    r"|so|therefore|thus|hence|consequently|overall|ultimately|finally"
    r"|in (?:conclusion|short|summary|the end)"
    r"|to (?:conclude|summari[sz]e|sum up)|all in all|all things considered|on balance|as a result"
    r"|donc|alors|daher|deshalb|entonces|por (?:lo )?tanto|así que|portanto|então|quindi|поэтому|итак|значит"
    r"|所以|因此|したがって|따라서"
)
_FILLER = (
    rf"{_SO}|well|then|definitely|absolutely|certainly|clearly|obviously|probably|generally|actually|sure"
    r"|usually|typically|in (?:general|most cases|this case|a word|one word)"
    r"|generally speaking|of course|ok|okay"
    r"|oh|ah|hm+|(?:good|great) question|i (?:think|believe|conclude)(?: that)?|here is|here's"
    r"|i(?:'d|'ll| would| will| must)?(?: have to)? (?:say|go with|answer)|it's|it is|that's|that is|this is"
)
_LEAD_IN = rf"(?:(?:{_FILLER})(?: |(?<![a-zа-я]))){{0,4}}"
_ADVERB = (
    r"(?:(?:definitely|clearly|probably|generally|therefore|thus|still|actually"
    r"|indeed|simply|(?:most )?likely"
    r"|an? (?:clear|definite|firm|resounding|simple)|a) ){0,2}"
)
# "No it is not" is an answer, but "no idea", "no one knows" and the Spanish "no he visto" are not.
_REASON = (
    r"(?:(?:(?<=\byes)|(?<=\bno)) (?:a|an|the|it|its|they|he(?! (?:visto|\w{2,}[ai]do)\b)"
    r"|she|we|you|that|there|because|since|of course)\b.*)?"
)
_ANSWER_NOUN = (
    r"(?:\b(?:the|my|our|an|la|a|die|het) )?"
    r"(?:\b(?:final|correct|short|simple|one.word|best|right|overall|actual"
    r"|real|honest|direct|revised|corrected) ){0,2}"
    r"(?:\b(?:answer|verdict|conclusion|respuesta|resposta|réponse|antwort|risposta|antwoord|ответ|odpowiedź"
    r"|cevap|jawaban(?:nya)?|đáp án|câu trả lời|उत्तर|الإجابة|الجواب)"
    r"|(?:最终|最終)?(?:答案|回答|答え)|정답|답변|ค\u0e4d\u0e32ตอบ)"
    r"(?: finale?| here|(?<=answer) to (?:(?!answer to ).){1,300}?)?"
)
_IS = (
    r"(?: (?:therefore |then |thus )?(?:is|(?:would|must|should|will|has to) be|remains"
    r"|es|est|ist|lautet|é|è|to|adalah|là|هي|هو)\b|是|为|為|は)"
)


def _match_any(*word_lists: dict[str, bool]) -> str:
    words = sorted({word for word_list in word_lists for word in word_list}, key=len, reverse=True)
    return f"(?P<word>{'|'.join(map(re.escape, words))})"


_WORD = re.compile(
    rf"(?:and )?{_LEAD_IN}(?:(?:the|this|that) (?:statement|claim|sentence)(?: .{{1,300}})? is )?"
    rf"{_ADVERB}{_match_any(CLEAR_WORDS, _PHRASES)}{_REASON}"
)
_YES_AND_MORE = re.compile(r"yes (?!(?:no|yes|or|and|is|would|means)\b)")
_NAMES_ANSWER = re.compile(r"answer|verdict|conclusion|r[eéi]s?p|antw|odpow|cevap|jawab|[^\x00-\x7f]")
_STATEMENT = re.compile(
    rf"{_ANSWER_NOUN}(?P<verb>{_IS}| of)? ?{_ADVERB}(?<![a-z]){_match_any(_ANSWERS)}(?:です| है)?{_REASON}$"
)
_LABEL = re.compile(rf"{_LEAD_IN}{_ANSWER_NOUN}{_IS}?")
# A single letter or a number marks an option or an item of a list.
_ONLY_FILLER = re.compile(
    rf"{_LEAD_IN}(?:{_FILLER})|[a-z]|\d{{1,2}}|assistant|ai|model|bot|response|reply|result|output|label"
    r"|(?:based on|here is|here's) .{1,40}|as an ai|my (?:response|reply)(?: is)?"
)
_CONCLUDES = re.compile(rf"(?:and )?(?:{_SO})(?![a-zа-я])|.{{0,40}}(?:\bfinale?\b|最终|最終)")
_STATEMENT_LEAD_IN = re.compile(rf"(?:and |but )?{_LEAD_IN}")
_INFERENCE = re.compile(
    r"(?<!not )(?<!n't )\b(?:so|therefore|thus|hence|(?:is|'s) why"
    r"|(?P<verb>mak(?:es|ing)|giv(?:es|ing)|lea[dv](?:s|ing)|yields|points)"
    r"(?: us| me)?(?: to| with)?|(?:means|meaning|implies|shows|suggests"
    r"|tells us|follows|conclude)(?: that)?) $"
)
_CIRCUMSTANCE = re.compile(r"(?:in|for|with|given|based|taking|considering|after|since|because)\b")
# These show that an answer is someone else's, or only a possibility.
_REPORTED = re.compile(
    r"\b(?:think|thought|believe|assume|say|said|claim|suppose|guess|expect"
    r"|argue|insist|imagine|seem|tell you|no evidence|no reason"
    r"|might|may|could|would|whether|if|when|unless|never|nothing|none|hardly|wrongly|tempt)(?:s|d|ed|ing)?\b"
)
_MENTION = re.compile(
    r"(?:\b(?:answer|verdict|statement|claim)\b(?:(?!not\b|n't\b).){0,40}|\b(?:a|with)) "
    r"(yes|no|true|false|correct|incorrect)$"
)
_HEDGE = re.compile(
    rf"(?:but |and )?{_LEAD_IN}(?:{_ANSWER_NOUN}{_IS} )?"
    r"(?:i (?:really )?(?:don't|do not) know|(?:i )?(?:can't|cannot) (?:say|tell|answer)"
    r"|(?:i'm |i am )?(?:not sure|unsure)|(?:i have )?no idea|(?:it )?depends|maybe(?: not| yes| no)?"
    r"|no (?:lo )?sé|não sei|non (?:lo )?so|je ne sais pas|ich weiss (?:es )?nicht|(?:я )?не знаю|我?不知道)"
    rf"|{_LEAD_IN}{_ANSWER_NOUN}{_IS} (?:unclear|unknown|uncertain|inconclusive"
    r"|undetermined|ambiguous|neither)"
    # The second half of "yes if it is frozen, and no otherwise", and of "oui, et non".
    r"|(?:and )?no (?:if|when|otherwise)\b.*|(?:and |but )?otherwise (?:yes|no)"
    r"|et non|und nein|y no|e não|и нет|也不是"
)
_RETRACTION = re.compile(
    r"(?:but |oh |no )?wait|on second thoughts?|scratch that|correction|my mistake"
    r"|i (?:misread|misunderstood|was wrong|made a mistake)\b.*|let me (?:reconsider|correct)\b.*"
)


@cache_short_texts
def read_clause(text: str) -> Clause:
    """Return the form of the clause, and the answer that it gives, if any."""
    concludes = bool(_CONCLUDES.match(text))
    if _HEDGE.fullmatch(text):
        return Clause(Form.HEDGE)
    if _NAMES_ANSWER.search(text) and (statement := _read_statement(text, concludes)):
        return statement
    if word := _WORD.fullmatch(text):
        return Clause(Form.WORD, _ANSWERS[word["word"]], concludes)
    if _YES_AND_MORE.match(text):
        return Clause(Form.WORD, True)
    for form, pattern in ((Form.LABEL, _LABEL), (Form.FILLER, _ONLY_FILLER), (Form.RETRACTION, _RETRACTION)):
        if pattern.fullmatch(text):
            return Clause(form, None, concludes)
    if (mention := _MENTION.search(text[-100:])) and not is_reported(text):
        return Clause(Form.MENTION, _ANSWERS[mention[1]])
    return Clause(Form.OTHER)


def read_opening_word(text: str, *, after_label: bool) -> Clause | None:
    """Read a clause that opens the reply or follows a label, where more words count as an answer."""
    answer = (_ANSWERS if after_label else OPENING_WORDS).get(text)
    return None if answer is None else Clause(Form.WORD, answer)


def is_reported(text: str) -> bool:
    """Return whether the words present what follows as someone else's view, or as a possibility."""
    return bool(_REPORTED.search(text))


def _read_statement(text: str, concludes: bool) -> Clause | None:
    """Read a clause such as "which makes the answer no", by the words that lead up to "the answer"."""
    if not (statement := _STATEMENT.search(text)):
        return None
    answer, lead_in = _ANSWERS[statement["word"]], text[: statement.start()]
    if statement["verb"] and _STATEMENT_LEAD_IN.fullmatch(lead_in):
        concludes = concludes or lead_in == "but "
        return Clause(Form.QUALIFIED if lead_in == "then " else Form.STATEMENT, answer, concludes)
    inference = _INFERENCE.search(lead_in)
    # Without a verb, "answer yes" is an instruction.
    if is_reported(lead_in) or not (statement["verb"] or (inference and inference["verb"])):
        return None
    if inference:
        return Clause(Form.STATEMENT, answer, concludes=True)
    return Clause(Form.QUALIFIED, answer) if _CIRCUMSTANCE.match(lead_in) else None
