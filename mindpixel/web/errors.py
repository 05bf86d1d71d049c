"""Turning refusals and failures into responses."""

import logging
import sys
from collections.abc import Callable
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django_htmx.middleware import HtmxDetails

from mindpixel.core.errors import Broken, Forbidden, NotFound, Refusal, TooMany, Unavailable
from mindpixel.upkeep import storage

logger = logging.getLogger(__name__)

CONNECTION_ERRORS = (OperationalError, InterfaceError)
STORAGE_MESSAGES = {
    storage.Fault.FULL: "The site's disk is full, so it cannot save anything until its operator makes room.",
    storage.Fault.READ_ONLY: "The site's database is read-only just now, so it cannot save anything.",
    storage.Fault.DISK_ERROR: "The site cannot use its disk just now, so it cannot save anything.",
}


class RefusalMiddleware:
    """Answers for a view that raised a `Refusal`, or that could not use the database or the disk."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return render_exception(request, error)


def render_exception(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """Return the response for a refusal or an outage, or None for any other error."""
    refusal = error if isinstance(error, Refusal) else _explain_outage(error)
    return render_refusal(request, refusal) if refusal else None


def render_refusal(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Return an RFC 9457 problem document for the API, a line of text for htmx, or else an error page."""
    problem = {
        "type": "about:blank",
        "title": HTTPStatus(refusal.status).phrase,
        "status": refusal.status,
        "code": refusal.code,
        "detail": refusal.detail,
        **refusal.extra,
    }
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse(problem, content_type="application/problem+json")
    # A request can be refused before django-htmx's middleware has set `request.htmx`.
    elif HtmxDetails(request):
        response = HttpResponse(refusal.detail, "text/plain; charset=utf-8")
    else:
        # The page is rendered without the request, so that it needs neither the database nor a session.
        response = HttpResponse(render_to_string("pages/error.html", problem))
    response.status_code = refusal.status
    if "retry_after" in problem:
        response["Retry-After"] = refusal.extra["retry_after"]
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


def with_rate_limit_status(page: HttpResponse, refusal: Refusal | None) -> HttpResponse:
    """Give the page the status 429 and a Retry-After header, if the refusal came from a rate limit.

    This is for a form that is shown again with what the visitor typed.
    """
    if isinstance(refusal, TooMany):
        page.status_code = refusal.status
        page["Retry-After"] = refusal.extra["retry_after"]
    return page


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer as Django's `handler400`."""
    if isinstance(exception, DisallowedHost):
        return render_refusal(request, Refusal("This site is not served under that host name."))
    return render_refusal(request, Refusal("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer as Django's `handler403`."""
    return render_refusal(request, Forbidden("Your account may not do this."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer as Django's `handler404`."""
    return render_refusal(request, NotFound("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer as Django's `handler500`."""
    # The database can also fail outside a view, as when a session is saved.
    refusal = _explain_outage(sys.exception()) or Broken("Something failed on our side. Please try again.")
    return render_refusal(request, refusal)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a form whose CSRF token is missing or wrong."""
    return render_refusal(
        request, Forbidden("This page is out of date, or cookies are off. Reload it and try again.")
    )


def _explain_outage(error: BaseException | None) -> Unavailable | None:
    """If the error comes from a full disk or a missing database, log it and return what to tell the user."""
    cause = str(error).partition("\n")[0]
    if fault := storage.monitor.explain(error):
        logger.warning("Nothing can be saved (%s): %s", fault, cause)
        return Unavailable(f"{STORAGE_MESSAGES[fault]} Please try again later.", retry_after=30)
    if isinstance(error, CONNECTION_ERRORS):
        logger.warning("The database did not answer: %s", cause)
        detail = "The site cannot reach its database just now. Please retry in a few seconds."
        return Unavailable(detail, retry_after=5)
    return None
