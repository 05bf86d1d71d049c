"""The first middleware, which deals with a request's scheme and size."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from mindpixel.core.errors import TooLarge
from mindpixel.web.errors import render_refusal


class TransportMiddleware:
    """Marks a request as HTTPS if the site is behind TLS, and refuses a body that is too large."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_TLS:
            # The server has no TLS of its own, so a proxy handled it. The X-Forwarded-Proto header of a
            # trusted proxy still overrides this.
            request.META["wsgi.url_scheme"] = "https"
        length = request.headers.get("Content-Length", "")
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            return render_refusal(
                request, TooLarge(f"A request body has at most {limit:,} bytes. Send less at once.")
            )
        return self.get_response(request)
