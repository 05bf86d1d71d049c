"""Making a form act once, however often it is sent: by a double tap, a retry or a reload.

Django masks the CSRF token afresh each time it renders a page. So two requests with the same address and the
same fields come from one form on one page, and the second gets the response of the first.

A middleware does the work, because the response must be stored with the cookies that other middleware adds.
It also has to answer before the CSRF check, which a repeat fails if the first request signed someone in.
"""

import hashlib
import json
import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.cache import patch_cache_control
from django.utils.crypto import salted_hmac
from django_htmx.middleware import HtmxDetails

from mindpixel.core.errors import Expired, Refusal
from mindpixel.people.actions import submissions
from mindpixel.web.errors import render_exception
from mindpixel.web.visitors import GUEST_COOKIE

logger = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., Any])

# After a redirect or an htmx swap, only a second tap repeats a form. Any later, the visitor means it.
SECOND_TAP_TIME = timedelta(minutes=1)
# A page that answers a POST sends the form again whenever it is reloaded.
RELOAD_TIME = timedelta(hours=1)
# A response is only replayed to the person who caused it, and these cookies say who that is.
IDENTITY_COOKIES = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME, GUEST_COOKIE)
# The key in `request.META` that holds the secret of the submission which this request has claimed.
CLAIM_KEY = "mindpixel.submission"


def once_per_submission(view: View) -> View:
    """Decorate a view so that a form which is sent again gets the first response, and does not act again.

    The order of decorators does not matter, and the response may show a secret. A response with an error
    status is not kept, so the form can be tried again. A form that stays on its page after it was sent, and
    may rightly be sent with the same values, needs a field that changes.
    """
    view.once_per_submission = True  # type: ignore[attr-defined]
    return view


def allow_retry(page: HttpResponse) -> HttpResponse:
    """Mark a page with the status 200 as a refusal, so that reloading it tries the form again."""
    page.allows_retry = True  # type: ignore[attr-defined]
    return page


class SubmissionMiddleware:
    """Stores and replays the responses of the views that have `once_per_submission`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if secret := request.META.pop(CLAIM_KEY, None):
            try:
                _store_response(request, response, secret)
            except DatabaseError as error:
                # The view has acted, so its response matters more than the record of it.
                logger.warning("A form's response could not be stored: %s", error)
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if not (getattr(view, "once_per_submission", False) and _comes_from_a_page(request)):
            return None
        secret = _compute_secret(request)
        try:
            if stored := submissions.claim_or_get_response(secret):
                return _replay_response(request, json.loads(stored))
        except (Refusal, DatabaseError) as error:
            if response := render_exception(request, error):
                return response
            raise
        request.META[CLAIM_KEY] = secret
        return None


def _comes_from_a_page(request: HttpRequest) -> bool:
    """Return whether the request posts a masked token. A script may send none, or the cookie's own value."""
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _compute_secret(request: HttpRequest) -> bytes:
    """Hash the parsed form. The raw body would not do, because a multipart boundary is new each time."""
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, upload.name, hashlib.sha256(upload.read()).hexdigest()))
            upload.seek(0)
    form = [request.get_full_path(), bool(HtmxDetails(request)), sorted(request.POST.lists()), files]
    return salted_hmac(__name__, json.dumps(form), algorithm="sha256").digest()


def _store_response(request: HttpRequest, response: HttpResponse, secret: bytes) -> None:
    if response.status_code >= 400 or response.streaming or getattr(response, "allows_retry", False):
        submissions.release(secret)
        return
    cookies_after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    record = {
        "identities": [_get_identity(request.COOKIES), _get_identity(cookies_after)],
        "status": response.status_code,
        "headers": dict(response.headers),
        "content": response.content.decode("latin-1"),
        "cookies": [
            (name, request.COOKIES.get(name, ""), cookie.OutputString())
            for name, cookie in response.cookies.items()
        ],
    }
    replay_for = keep_for = SECOND_TAP_TIME
    if _is_reloadable(request, response.status_code):
        replay_for = keep_for = RELOAD_TIME
        if cookies_after.get(settings.SESSION_COOKIE_NAME):
            # A tab that is reloaded days later must not replace a key or a code either.
            keep_for = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    submissions.save_response(secret, json.dumps(record).encode(), replay_for=replay_for, keep_for=keep_for)


def _replay_response(request: HttpRequest, record: dict[str, Any]) -> HttpResponse | None:
    """Rebuild the first response, unless the browser has since passed to someone else or to a new session.

    Then a reload is refused, so that it replaces no key. For any other form, return None to let it act.
    """
    if _get_identity(request.COOKIES) not in record["identities"]:
        if _is_reloadable(request, record["status"]):
            raise Expired(submissions.NO_LONGER_KEPT)
        return None
    parts = {"content": record["content"].encode("latin-1"), "status": record["status"]}
    headers = record["headers"]
    if location := headers.get("Location"):
        response: HttpResponse = HttpResponseRedirect(location, headers=headers, **parts)
    else:
        response = HttpResponse(headers=headers, **parts)
    for name, value_before, header in record["cookies"]:
        # A browser drops the first response's cookies at the second tap. But a newer value must stay.
        if request.COOKIES.get(name, "") == value_before:
            response.cookies.load(header)
    patch_cache_control(response, private=True, no_store=True)
    return response


def _is_reloadable(request: HttpRequest, status: int) -> bool:
    """Return whether the response is a whole page, which sends its form again when it is reloaded."""
    return status == 200 and not HtmxDetails(request)


def _get_identity(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in IDENTITY_COOKIES]
