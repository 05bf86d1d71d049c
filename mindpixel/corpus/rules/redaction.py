"""The placeholder that stands wherever the text of a redacted question was."""

# Cleaning a text turns this no-break space into a plain one, so no contribution or import starts like this.
PLACEHOLDER_PREFIX = "[Question\u00a0redacted"


def build_placeholder(decision_id: int) -> str:
    """Return a placeholder that differs from all others. A sealed question's own id must not be shown."""
    return f"{PLACEHOLDER_PREFIX} by a moderator, decision {decision_id}]"


def is_redacted(text: str) -> bool:
    """Return whether the text is a placeholder."""
    return text.startswith(PLACEHOLDER_PREFIX)
