"""What is settled about a request before Django looks at it."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from mindpixel.core.errors import TooLarge
from mindpixel.web.errors import refuse


class TransportMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_TLS:
            # We speak no TLS ourselves, so a proxy did. One that we trust may still say otherwise.
            request.META["wsgi.url_scheme"] = "https"
        length, limit = request.headers.get("Content-Length", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            return refuse(
                request, TooLarge(f"A request body has at most {limit:,} bytes. Send less at once.")
            )
        return self.get_response(request)
