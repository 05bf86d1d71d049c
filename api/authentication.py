from typing import Any

from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

from mindpixel.mist.queries import machines as machines_queries


class KeyOrSession(SessionAuthentication):
    """A bad key is refused rather than taken for no key, or a typo would lose a result its owner."""

    def authenticate(self, request: Request) -> Any:
        if header := request.headers.get("Authorization"):
            scheme, _, key = header.partition(" ")
            machine = machines_queries.get_machine_by_key(key.strip() if scheme.lower() == "bearer" else "")
            return machine.owner, machine
        return super().authenticate(request)

    def enforce_csrf(self, request: Request) -> None:
        # Django's own request, so that the check does not parse a body whose limits are not checked yet.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


def taker(request: Request) -> dict[str, Any]:
    """The account and the machine that are asking, as `draw_battery` takes them."""
    return {"person": request.user if request.user.is_authenticated else None, "machine": request.auth}
