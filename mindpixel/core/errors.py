"""The errors that reach a user, as a sentence in a terminal, a page, or a problem document in the API."""

from typing import Any


class Refusal(Exception):
    """The request cannot be carried out as it was made.

    `detail` tells the user what to change. `code` is a stable name for programs to test, and `status` is the
    HTTP status. `extra` holds further fields for the problem document.
    """

    status = 400
    code = "invalid_request"

    def __init__(self, detail: str, *, code: str | None = None, **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.extra = extra


class BadFile(Refusal):
    """A file cannot be used, and the problem is not limited to single rows."""

    code = "bad_file"


class Unauthenticated(Refusal):
    """The request has no valid credentials."""

    status = 401
    code = "not_authenticated"


class Forbidden(Refusal):
    """The caller is not allowed to do this."""

    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """The thing does not exist, or the caller may not know that it does."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    """The request is valid, but the current state of the site does not allow it."""

    status = 409
    code = "conflict"


class Expired(Refusal):
    """The thing existed, but can no longer be used."""

    status = 410
    code = "expired"


class TooLarge(Refusal):
    """The request or file is over a size limit."""

    status = 413
    code = "too_large"


class TooMany(Refusal):
    """A rate limit or quota was reached. Raise it with `retry_after`, in seconds."""

    status = 429
    code = "quota_exceeded"


class Broken(Refusal):
    """The site failed, and the user is not at fault."""

    status = 500
    code = "server_error"


class Unavailable(Refusal):
    """The site cannot do this at present. Raise it with `retry_after`, in seconds."""

    status = 503
    code = "unavailable"
