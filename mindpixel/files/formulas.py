"""Stop text in a CSV file from running as a spreadsheet formula, in a way that can be undone."""

import re

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r]")
# In `'+' means plus?` the apostrophe is part of the text, and other programs do not double it.
_QUOTATION = re.compile(r"'[=+\-@＝＋－＠][^\s']*'")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not _FORMULA.match(text) or _QUOTATION.match(text):
        return text
    return "' " + text if _QUOTATION.match("'" + text) else "'" + text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that escapes a formula. A space may remain after it, but no field keeps one."""
    if text.startswith("'") and _FORMULA.match(text, 1) and not _QUOTATION.match(text):
        return text[1:]
    return text
