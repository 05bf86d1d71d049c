"""Who is asking, and from where."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django_htmx.middleware import HtmxDetails

from mindpixel.corpus.queries import moderation
from mindpixel.mist.queries import approvals
from mindpixel.people.models import Person
from mindpixel.people.queries import guests
from mindpixel.people.rules import tokens

GUEST_COOKIE = "mindpixel_guest"
# On a shared laptop, the guest who first handed over to the next person.
FIRST_COOKIE = "mindpixel_first"
# The questions whose answers were shown to a visitor who has no database row yet.
SHOWN_COOKIE = "mindpixel_shown"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one


class HtmxRequest(HttpRequest):
    """The type of a request that django-htmx's middleware has seen."""

    htmx: HtmxDetails


class Visit:
    """The person behind one request, and the cookies that its response must set."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.cookies: dict[str, str] = {}
        self.known: Person | None = None

    @property
    def person(self) -> Person:
        if self.known is None:
            user = self.request.user
            self.known = user if isinstance(user, Person) else guests.get_guest(self._token())
        return self.known

    def new_guest(self) -> None:
        self.cookies[GUEST_COOKIE] = tokens.new_token()

    def hand_over(self) -> None:
        """Become a new guest, leaving the first one a way back to their questions and results."""
        if self.person.pk and self.person.guest_key and FIRST_COOKIE not in self.request.COOKIES:
            self.cookies[FIRST_COOKIE] = self._token()
        auth.logout(self.request)
        self.new_guest()
        self.cookies[SHOWN_COOKIE] = ""

    def hand_back(self) -> None:
        if first := self.request.COOKIES.get(FIRST_COOKIE):
            auth.logout(self.request)
            self.cookies |= {GUEST_COOKIE: first, FIRST_COOKIE: ""}

    def _token(self) -> str:
        token = self.cookies.get(GUEST_COOKIE) or self.request.COOKIES.get(GUEST_COOKIE)
        # Set again with each action, so that an active guest's cookie never expires.
        if not token or self.request.method == "POST":
            token = self.cookies[GUEST_COOKIE] = token or tokens.new_token()
        return token


class VisitorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if current := request.META.get("mindpixel.visit"):
            patch_cache_control(response, private=True, no_store=True)
            for name, value in current.cookies.items():
                response.set_cookie(
                    name,
                    value,
                    max_age=COOKIE_SECONDS if value else 0,
                    secure=settings.SESSION_COOKIE_SECURE,
                    httponly=True,
                    samesite="Lax",
                )
        return response


def visit(request: HttpRequest) -> Visit:
    current: Visit = request.META.setdefault("mindpixel.visit", Visit(request))
    return current


def visitor(request: HttpRequest) -> Person:
    return visit(request).person


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "private_site": not settings.SITE_URL,
        # Functions, so that only a page that shows them runs the queries.
        "queue_length": moderation.queue_length,
        "accounts_waiting": lambda: approvals.waiting().count(),
        "quorum": settings.QUORUM,
        "can_hand_back": FIRST_COOKIE in request.COOKIES,
    }
