"""Write a table of text as Markdown or LaTeX, so that no cell is taken for markup."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

# LaTeX cannot break a tabular across pages, so a longer table is written as several.
LATEX_ROWS_PER_PAGE = 40
# A LaTeX column with a longer cell is set as a paragraph.
_MAX_UNWRAPPED_LENGTH = 32

# The last three alternatives keep GitHub from making a link.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~$]|@|:(?=//)|(?<=www)\.", re.IGNORECASE)
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_"},
        # After the end of a row, these would be read as its options.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        # BibTeX counts even escaped braces, so they are spelled out.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
        "′": "$'$",
        "–": r"\textendash{}",
        "—": r"\textemdash{}",
        "…": r"\ldots{}",
        "‘": "`",
        "’": "'",
        "“": "``",
        "”": "''",
    }
)
# What is neither ASCII nor a letter that pdfLaTeX can set with no package.
_BEYOND_PDFLATEX = re.compile("[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĚěĞğıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹ-ž]+")
_UNICODE_MACRO = (
    "% pdfLaTeX prints the second argument. XeLaTeX and LuaLaTeX print the first, if the font has it.\n"
    r"\providecommand{\unicodetext}[2]{\ifdefined\Umathcode#1\else#2\fi}"
)


class TextCell(NamedTuple):
    """A cell's text on one line, and an interval that is set in smaller type after it."""

    text: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".rstrip()


class TextTable(NamedTuple):
    """A table for people to read. The first `label_columns` hold words, and the others hold numbers."""

    headings: Sequence[str]
    rows: Sequence[Sequence[TextCell]]
    note: str
    label_columns: int = 1


def format_markdown(table: TextTable) -> str:
    """Return the table as GitHub's Markdown, with its note below."""
    rules = ["---" if column < table.label_columns else "---:" for column in range(len(table.headings))]
    rows = [[f"{_escape_markdown(cell.text)} {cell.interval}".rstrip() for cell in row] for row in table.rows]
    lines = [f"| {' | '.join(row)} |" for row in (map(_escape_markdown, table.headings), rules, *rows)]
    return "\n".join([*lines, "", _escape_markdown(table.note), ""])


def format_latex(table: TextTable) -> str:
    r"""Return the table as LaTeX to `\input`, with its note below. It needs no package."""
    kinds = "".join(_choose_latex_column(table, column) for column in range(len(table.headings)))
    heading = " & ".join(map(_format_latex_text, table.headings)) + r" \\"
    rows = [" & ".join(map(_format_latex_cell, row)) + r" \\" for row in table.rows]
    lines = [r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}"]
    for start in range(0, len(rows) or 1, LATEX_ROWS_PER_PAGE):
        lines += [rf"\noindent\begin{{tabular}}{{{kinds}}}", r"\hline", heading, r"\hline"]
        lines += [*rows[start : start + LATEX_ROWS_PER_PAGE], r"\hline", r"\end{tabular}\par\smallskip"]
    text = "\n".join([*lines, rf"\noindent {_format_latex_text(table.note)}\par", r"\endgroup", ""])
    return f"{_UNICODE_MACRO}\n{text}" if r"\unicodetext" in text else text


def escape_latex(text: str) -> str:
    """Return one line of text as LaTeX or BibTeX that prints it."""
    return re.sub("-(?=-)", "-{}", text.translate(_LATEX_ESCAPES))


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text).translate(_MARKDOWN_ENTITIES)


def _choose_latex_column(table: TextTable, column: int) -> str:
    if column >= table.label_columns:
        return "r"
    is_long = any(len(row[column].text) > _MAX_UNWRAPPED_LENGTH for row in table.rows)
    return r"p{0.27\linewidth}" if is_long else "l"


def _format_latex_cell(cell: TextCell) -> str:
    text = _format_latex_text(cell.text)
    return rf"{text} {{\scriptsize {cell.interval.replace('−', '$-$')}}}" if cell.interval else text


def _format_latex_text(text: str) -> str:
    """Escape the text, and give each character that would stop pdfLaTeX a stand-in."""

    def add_stand_in(match: re.Match[str]) -> str:
        return rf"\unicodetext{{{match[0]}}}{{{''.join(map(_spell_in_ascii, match[0]))}}}"

    return _BEYOND_PDFLATEX.sub(add_stand_in, escape_latex(text))


def _spell_in_ascii(character: str) -> str:
    """Return a letter without its accent, or else the character's code point."""
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() and base.isalpha() else rf"{{[U+{ord(character):04X}]}}\allowbreak{{}}"
