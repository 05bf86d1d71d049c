"""Taking turns at one browser: passing it to the next person, and back to an earlier one."""

from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from mindpixel.core.errors import NotFound
from mindpixel.people.actions.shared_browsers import keep_guest
from mindpixel.people.queries import shared_browsers
from mindpixel.people.rules.tokens import normalize_code
from mindpixel.upkeep.guest_work import describe_work
from mindpixel.web import shown_answers
from mindpixel.web.forms import Form
from mindpixel.web.languages import get_language
from mindpixel.web.visitors import (
    FIRST_GUEST_COOKIE,
    GUEST_COOKIE,
    SHOWN_COOKIE,
    get_current_person,
    get_visit,
)


class ComeBackForm(Form):
    number = forms.IntegerField(min_value=1, max_value=10**9)


@require_POST
def next_person(request: HttpRequest) -> HttpResponse:
    """Make this browser a new guest, so that several people can share it on a private site."""
    if settings.SITE_URL:
        raise NotFound("On a public site, one browser is one voter.")
    language = get_language(request)
    first_token = _leave(request)
    get_visit(request).start_new_guest()
    get_visit(request).cookies[SHOWN_COOKIE] = ""
    number = shared_browsers.get_next_number(first_token) if first_token else shared_browsers.FIRST_NUMBER
    messages.info(request, f"Hello, next person. You are a new guest: person {number} on this browser.")
    if room := normalize_code(request.POST.get("room", "")):
        return redirect("room", room)
    return redirect(f"{reverse('vote')}?{urlencode({'language': language})}")


@require_POST
def first_person(request: HttpRequest) -> HttpResponse:
    """Give a shared browser back to the guest who first handed it over."""
    if request.COOKIES.get(FIRST_GUEST_COOKIE):
        _come_back(request, shared_browsers.FIRST_NUMBER)
    return redirect("mine")


@require_http_methods(["GET", "HEAD", "POST"])
def earlier_people(request: HttpRequest) -> HttpResponse:
    """List the guests who have used this browser, and let one of them come back to their work."""
    guests = shared_browsers.list_guests(request.COOKIES.get(FIRST_GUEST_COOKIE, ""))
    if request.method == "POST":
        number = ComeBackForm.parse(request.POST)["number"]
        _come_back(request, number)
        work = describe_work([guests[number]])[guests[number].pk]
        if work.room:
            return redirect("room-host", work.room.code)
        return redirect(work.seat.room if work.seat else "mine")
    work_by_id = describe_work(guests.values())
    context = {
        "people": [(number, guest, work_by_id[guest.pk]) for number, guest in guests.items()],
        "person": get_current_person(request),
    }
    return render(request, "accounts/earlier_people.html", context)


def _come_back(request: HttpRequest, number: int) -> None:
    token = shared_browsers.get_token(request.COOKIES.get(FIRST_GUEST_COOKIE, ""), number)
    _leave(request)
    get_visit(request).cookies[GUEST_COOKIE] = token
    messages.info(request, f"Welcome back. You are person {number} on this browser again.")


def _leave(request: HttpRequest) -> str:
    """Sign out, and keep the place of the browser's guest. Return the token that opens the list of guests."""
    if get_current_person(request).pk:
        shown_answers.save_ids_in_cookie(request)
    # Someone who is signed in may also have been a guest here, so the cookie is read and not the person.
    first_token = keep_guest(
        token=request.COOKIES.get(GUEST_COOKIE, ""), first_token=request.COOKIES.get(FIRST_GUEST_COOKIE, "")
    )
    if first_token:
        get_visit(request).cookies[FIRST_GUEST_COOKIE] = first_token
    auth.logout(request)
    return first_token
