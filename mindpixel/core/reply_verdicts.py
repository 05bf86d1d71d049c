"""Find each yes, no and hedge in a reply, and tell from its place what part it plays."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from mindpixel.core.reply_clauses import Clause, Form, is_reported, read_clause, read_opening_word


class Role(Enum):
    """The parts that a verdict can play."""

    OPENING = auto()  # The reply begins with it.
    STATED = auto()  # "The answer is no", "Answer: no"
    INFERRED = auto()  # "Stones sink, so no"
    PASSING = auto()  # Any other in the running text.
    STEP = auto()  # It answers a question in the reply: "Is it small? Yes."
    FIELD = auto()  # It follows some other label: "Has wings: yes"


class Verdict(NamedTuple):
    answer: bool | None  # None stands for a hedge.
    role: Role
    # Where its clause starts and ends in the text.
    start: int
    end: int
    after_question: bool = False
    concludes: bool = False


class Doubt(NamedTuple):
    """A clause that is no verdict, but speaks against any earlier one that does not have this answer."""

    answer: bool | None  # None stands for taking back what was said.
    start: int


_SENTENCE = re.compile(r"([^.!?:\n]*+)([.!?:\n][.!?:\s]*+|\Z)")
# A hyphen inside a word does not end a clause.
_CLAUSE = re.compile(r"(?:[^,;()\[\]{}=—–-]++|(?<=\w)-(?=\w))++")
_CONDITION = re.compile(r" ?(?:but |however, )?(?:if|unless)\b")
_OTHERWISE = re.compile(r" ?(?:otherwise|else|or)\b")
_GIVES_REASON = re.compile(r"since|because|as |given|based on|considering|taking|for (?:this|these)|however$")
_QUOTES_OTHERS = re.compile(r"(?:some|many|others|people|you|one)\b.{0,30} (?:say|think|answer|argue)")
_NEGATION = re.compile(r"\bnot\b|n't\b")
_BOTH_ANSWERS = re.compile(
    r"\b(yes|no|true|false)\W{0,3}(?:/|and|or|nor|but)\W{0,3}(?:also )?(?!\1)(?:yes|no|true|false)\b(?! \w)"
    r"|\b(?:yes (?:and|or|nor) no|true (?:and|or|nor) false)\b"
)
_INSTRUCTION = re.compile(r" ?(?:please )?(?:answer|reply|respond|say) (?!is\b)")
_ENDS_OPENING_WORD = re.compile(r"[,.!;\n—–-]|\Z")
# Openings that only look like an answer: "si" for "if", the Malay "tak" for "not" and "nah" for "well", and
# the Russian "так" for "so", which is yes in Ukrainian.
_FALSE_OPENING = re.compile(
    r"si(?=, (?:par exemple|por ejemplo|en revanche|en cambio|au contraire|por el contrario|como|comme|or)\b)"
    r"|(?:tak|nah)(?=[,.!].{0,200}\b(?:tidak|bukan|itu|ini|ia|adalah|boleh|yang|kerana|karena|saya|mari)\b)"
    r"|так(?=\W++\w)(?!.{0,200}[іїєґ])",
    re.DOTALL,
)


@dataclass
class _Context:
    """What the text so far means for the next clause."""

    at_opening: bool = True
    after_question: bool = False
    after_condition: bool = False
    after_field_name: bool = False
    label: Clause | None = None


def find_verdicts(text: str) -> tuple[list[Verdict], list[Doubt]]:
    """Return the verdicts and the doubts in the plain text of a reply, each in order."""
    finder = _VerdictFinder(text)
    false_opening = _FALSE_OPENING.match(text)
    for sentence in _SENTENCE.finditer(text, false_opening.end() if false_opening else 0):
        finder.read_sentence(sentence)
    return finder.verdicts, finder.doubts


class _VerdictFinder:
    def __init__(self, text: str) -> None:
        self.verdicts: list[Verdict] = []
        self.doubts: list[Doubt] = []
        self._text = text
        self._context = _Context()

    def read_sentence(self, sentence: re.Match[str]) -> None:
        words, ending = sentence.groups()
        context = self._context
        if "?" in ending:
            self._context = _Context(at_opening=False, after_question=True)
        elif context.after_condition or _CONDITION.match(words):
            self._context = _Context(at_opening=False, after_condition=ending.strip(" ") == ":")
        elif not _BOTH_ANSWERS.search(words):
            self._read_clauses(sentence)
        elif not _INSTRUCTION.match(words):
            self.verdicts.append(Verdict(None, Role.PASSING, *sentence.span(1)))
            self._context = _Context(at_opening=False)
            self._read_clauses(sentence)

    def _read_clauses(self, sentence: re.Match[str]) -> None:
        context = self._context
        clause, words = None, ""
        negated = qualified = reported = concludes = has_content = False
        for match in _CLAUSE.finditer(self._text, *sentence.span(1)):
            if not match[0].strip():
                continue
            is_quoted, words = _QUOTES_OTHERS.fullmatch(words), match[0].strip()
            clause = Clause(Form.OTHER) if is_quoted else self._read_clause(words, match.end())
            concludes = concludes or clause.concludes
            if clause.form is Form.LABEL:
                context.label = None if qualified and not clause.concludes else clause
                continue
            if clause.form is Form.FILLER:
                continue
            if clause.form in (Form.RETRACTION, Form.MENTION):
                self.doubts.append(Doubt(clause.answer, match.start()))
                concludes = clause.form is Form.RETRACTION
            elif clause.form is Form.OTHER or (negated and words in ("true", "false")):
                negated = negated or bool(_NEGATION.search(words))
                qualified = qualified or not _GIVES_REASON.match(words)
                reported = reported or is_reported(words)
                concludes = False
            else:
                concludes = concludes or bool(context.label and context.label.concludes)
                role = self._choose_role(clause, concludes, is_qualified=reported if concludes else qualified)
                answer = None if _OTHERWISE.match(sentence[1]) else clause.answer
                self.verdicts.append(Verdict(answer, role, *match.span(), context.after_question, concludes))
                concludes = False
            context.at_opening, context.label, has_content = False, None, True
        has_colon = ":" in sentence[2]
        if has_content:
            context.after_condition = has_colon and bool(_QUOTES_OTHERS.fullmatch(words))
            context.after_question = False
            context.after_field_name = has_colon and clause is not None and clause.form is Form.OTHER
        elif words == "a" and has_colon and context.after_question:
            context.label = Clause(Form.LABEL)
        if "." in sentence[2] and clause and clause.form is Form.LABEL:
            context.label = None

    def _read_clause(self, words: str, end: int) -> Clause:
        context = self._context
        if context.label or context.at_opening or context.after_question:
            word = read_opening_word(words, after_label=context.label is not None)
            if word and _ENDS_OPENING_WORD.match(self._text, end):
                return word
        return read_clause(words)

    def _choose_role(self, clause: Clause, concludes: bool, *, is_qualified: bool) -> Role:
        context = self._context
        is_statement = clause.form is Form.STATEMENT and not is_qualified
        if context.label or (is_statement and (concludes or not context.after_question)):
            return Role.STATED
        if context.after_question:
            return Role.STEP
        if context.at_opening and clause.form is not Form.QUALIFIED:
            return Role.OPENING
        if concludes and not is_qualified:
            return Role.INFERRED
        return Role.FIELD if context.after_field_name else Role.PASSING
