"""Finding out which account and machine sent an API request."""

from typing import Any

from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

from mindpixel.mist.queries.machines import get_machine_by_key


class KeyOrSessionAuthentication(SessionAuthentication):
    """Authenticates by a machine's API key, or else by the session cookie.

    A wrong key is refused. If it were treated as no key, a typing mistake would leave a result with no owner.
    """

    def authenticate(self, request: Request) -> Any:
        if header := request.headers.get("Authorization"):
            scheme, _, key = header.partition(" ")
            machine = get_machine_by_key(key.strip() if scheme.lower() == "bearer" else "")
            return machine.owner, machine
        return super().authenticate(request)

    def enforce_csrf(self, request: Request) -> None:
        # Given DRF's request, the check would parse the body before its size and depth have been checked.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


def get_taker(request: Request) -> dict[str, Any]:
    """Return the account and the machine behind the request, as keyword arguments for an action."""
    return {"person": request.user if request.user.is_authenticated else None, "machine": request.auth}
