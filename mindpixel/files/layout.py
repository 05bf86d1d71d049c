"""Which column of a file holds which field."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mindpixel.core.errors import BadFile
from mindpixel.core.text import fold_for_search
from mindpixel.files.rows import quoted
from mindpixel.files.values import answer_word, is_yes_or_no

QUESTION_NAMES = (
    "question questions questiontext text sentence statement statements claim proposition prompt mindpixel "
    "frage pregunta pergunta domanda vraag pytanie вопрос 问题"
)
ANSWER_NAMES = (
    "answer answers label response yesno yesorno yn truefalse trueorfalse "
    "antwort réponse reponse respuesta resposta risposta antwoord odpowiedź ответ 答案"
)
KEY_NAMES = "correctanswer expectedanswer expected truth groundtruth gold goldlabel truelabel target"

# Yes/no columns of known layouts that are no answer.
_FLAGS = {"relationalpromptused", "topicpromptused", "provisional"}


class Layout:
    """`names` gives each field's spellings, the plainest first. A file has a field of each `needs` group."""

    def __init__(self, names: dict[str, str], *, needs: Sequence[Sequence[str]], headerless: bool = False):
        self.fields = tuple(names)
        self.needs = needs
        self.headerless = headerless
        self._field_of = {name: field for field, spellings in names.items() for name in spellings.split()}
        self._plainest = {spellings.split()[0] for spellings in names.values()}

    def found(self, header: Iterable[str]) -> set[str]:
        fields = {self._field_of[name] for name in map(_plain, header) if name in self._field_of}
        # Alone, "yes" is somebody's answer and "No." numbers the rows.
        return fields if {"yes", "no"} <= fields else fields - {"yes", "no"}

    def score(self, header: Iterable[str]) -> int:
        """How many fields the row names, or 0 if it cannot be the header."""
        fields = self.found(header)
        return len(fields) if all(fields.intersection(group) for group in self.needs) else 0

    def positions(self, header: Sequence[str]) -> list[int]:
        """Each field's column, or -1."""
        names = [_plain(cell) for cell in header]
        fields = self.found(header)
        positions = []
        for field in self.fields:
            columns = [
                i for i, name in enumerate(names) if field in fields and self._field_of.get(name) == field
            ]
            columns = [i for i in columns if names[i] in self._plainest] or columns
            if len(columns) > 1:
                first, second = (quoted(header[i]) for i in columns[:2])
                raise BadFile(f"The columns {first} and {second} could both be the {field}: rename one.")
            positions.append(columns[0] if columns else -1)
        return positions

    def missing(self, header: Sequence[str]) -> BadFile:
        fields = self.found(header)
        lacking = [group[0] for group in self.needs if not fields.intersection(group)] or [self.needs[0][0]]
        cells = [quoted(cell) for cell in header if cell.strip()]
        shown = ", ".join(cells[:12]) + (", …" if len(cells) > 12 else "")
        wanted = ",".join(dict.fromkeys([*(group[0] for group in self.needs), "answer"]))
        return BadFile(
            f"The file has no {' or '.join(lacking)} column (found: {shown or 'none'}): "
            f"name the columns as in {wanted}."
        )

    def check_unnamed_answers(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Answers under a name that we do not know would otherwise be dropped without a word."""
        if self.found(header) & {"answer", "share", "percent", "probability", "yes", "validations"}:
            return
        for i, cell in enumerate(header):
            name = _plain(cell)
            values = [row[i] for row in rows if i < len(row) and answer_word(row[i]) != ""]
            known = name in _FLAGS or name in self._field_of or (i == 0 and name in ("", "unnamed0"))
            if not known and sum(map(is_yes_or_no, values)) > 0.7 * len(values):
                raise BadFile(
                    f"Column {quoted(cell) if name else i + 1} holds yes and no under an unknown name: "
                    "name it answer, or remove it."
                )


def _plain(cell: str) -> str:
    return _plain_name(cell) if len(cell) <= 60 else "?"


@lru_cache(maxsize=1024)
def _plain_name(cell: str) -> str:
    """`Question ID`, `question_id` and `questionId` are one name, and `Answer (Y/N)` is `answer`."""
    name = fold_for_search(cell).replace("%", "percent").replace("(percent)", "percent")
    return re.sub(r"(?<=.)[(\[].*[)\]]|[\W_]", "", name)
