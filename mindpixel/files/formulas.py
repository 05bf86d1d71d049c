"""Keeping CSV text from running as a spreadsheet formula, in a way that can be undone."""

import re

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r]")
# In `'+' means plus?` the apostrophe is the writer's own, and other people's files do not double it.
_QUOTATION = re.compile(r"'[=+\-@＝＋－＠][^\s']*'")


def guard(text: str) -> str:
    if not _FORMULA.match(text) or _QUOTATION.match(text):
        return text
    return "' " + text if _QUOTATION.match("'" + text) else "'" + text


def unguard(text: str) -> str:
    """Undo `guard`, but for a leading space, which no field keeps."""
    if text.startswith("'") and _FORMULA.match(text, 1) and not _QUOTATION.match(text):
        return text[1:]
    return text
