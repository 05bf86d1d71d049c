"""DRF's errors become refusals, which the site answers with problem documents."""

from typing import Any

from rest_framework import exceptions

from mindpixel.core.errors import Refusal


def raise_as_refusal(error: Exception, context: dict[str, Any]) -> None:
    """Raise one of DRF's errors again as a `Refusal`. DRF calls this as its exception handler."""
    if isinstance(error, exceptions.ValidationError):
        raise Refusal(_join_messages(error.detail))
    if isinstance(error, exceptions.APIException):
        refusal = Refusal(str(error.detail), code=error.default_code)
        refusal.status = error.status_code
        raise refusal


def _join_messages(detail: Any) -> str:
    """Flatten DRF's nested error messages into one text that names each field."""
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_join_messages(messages)}" for field, messages in detail.items())
    return " ".join(map(_join_messages, detail)) if isinstance(detail, list) else str(detail)
