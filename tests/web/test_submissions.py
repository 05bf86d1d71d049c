"""The decorator that makes a form act once, on a small site of its own."""

import zlib
from datetime import timedelta
from io import BytesIO

import pytest
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template import RequestContext, Template
from django.test import Client
from django.urls import path
from django.views.decorators.http import require_POST

from mindpixel import urls
from mindpixel.core.errors import Conflict
from mindpixel.people.actions import submissions
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person, Submission
from mindpixel.upkeep.sweeping import sweep
from mindpixel.web.submissions import allow_retry, once_per_submission
from mindpixel.web.visitors import get_current_person
from tests.support import make
from tests.support.browsers import Browser

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]
calls = []


def form_page(request):
    page = Template("{% csrf_token %}{% for message in messages %}[{{ message }}]{% endfor %}")
    return HttpResponse(page.render(RequestContext(request)))


@require_POST
@once_per_submission
def act(request, ending):
    calls.append([upload.read() for upload in request.FILES.values()])
    if ending == "refusal":
        raise Conflict("Not now.")
    if ending == "form-error":
        return allow_retry(HttpResponse("Not now."))
    get_or_create_guest(get_current_person(request))
    if ending == "page":
        return HttpResponse(f"żółw secret {len(calls)}")
    messages.info(request, "Done, żółw; done.")
    return redirect("/form/")


urlpatterns = [path("form/", form_page), path("act/<ending>/", act), *urls.urlpatterns]


@pytest.fixture(autouse=True)
def forget_calls():
    calls.clear()


def test_a_new_guest_whose_first_response_is_lost_gets_its_cookies_and_message():
    browser = Browser()
    form = browser.fill("/form/")
    first = browser.post_and_lose_response("/act/redirect/", form)
    second = browser.post("/act/redirect/", form)
    assert second.cookies.output() == first.cookies.output()
    assert "[Done, żółw; done.]" in browser.get(second["Location"]).text
    assert "[Done, żółw; done.]" in browser.post("/act/redirect/", form, follow=True).text
    assert (len(calls), Person.objects.count()) == (1, 1)


def test_other_values_or_a_new_page_are_a_new_submission():
    browser = Browser()
    form = browser.fill("/form/", text="a")
    for fields in (form, {**form, "text": "b"}, browser.fill("/form/", text="a")):
        browser.post("/act/redirect/", fields)
    assert len(calls) == 3


def test_uploads_are_compared_by_their_content():
    browser = Browser()
    form = browser.fill("/form/")
    for content in (b"a", b"a", b"b"):
        browser.post("/act/redirect/", {**form, "file": BytesIO(content)})
    assert calls == [[b"a"], [b"b"]]


def test_requests_without_a_pages_token_are_never_merged():
    client = Client()
    client.get("/form/")
    for form in 2 * [{}, {"csrfmiddlewaretoken": client.cookies["csrftoken"].value}]:
        client.post("/act/redirect/", form)
    assert len(calls) == 4


@pytest.mark.parametrize("ending", ["refusal", "form-error"])
def test_a_refused_form_can_be_tried_again(ending):
    browser = Browser()
    form = browser.fill("/form/")
    for _ in range(2):
        assert "Not now." in browser.post(f"/act/{ending}/", form).text
    assert len(calls) == 2


def test_a_form_reached_with_back_acts_again_later(clock):
    browser = Browser()
    form = browser.fill("/form/")
    browser.post("/act/redirect/", form)
    clock.shift(timedelta(minutes=2))
    browser.post("/act/redirect/", form)
    assert len(calls) == 2


def test_a_page_is_shown_again_for_an_hour_and_a_later_reload_does_not_act(clock):
    browser = Browser(make.account())
    form = browser.fill("/form/")
    browser.post("/act/page/", form)
    clock.shift(timedelta(minutes=59))
    sweep()
    assert browser.post("/act/page/", form).text == "żółw secret 1"
    clock.shift(timedelta(days=3))
    sweep()
    assert not Submission.objects.get().response
    assert "Nothing was done a second time" in browser.post("/act/page/", form).text
    assert len(calls) == 1
    clock.shift(timedelta(days=12))
    sweep()
    assert not Submission.objects.exists()


def test_the_stored_page_cannot_be_read():
    browser = Browser()
    browser.post("/act/page/", browser.fill("/form/"))
    stored = bytes(Submission.objects.get().response)
    assert b"secret" not in stored
    for start in range(32):
        with pytest.raises(zlib.error):
            zlib.decompress(stored[start:])


def test_a_page_is_not_shown_to_the_next_person_or_to_another_browser():
    browser, other = Browser(make.account()), Browser()
    form = browser.fill("/form/")
    browser.post("/act/page/", form)
    other.get("/form/")
    assert other.post("/act/page/", form).status_code == 410
    browser.post("/account/sign-out/", form)
    assert "secret 1" not in browser.post("/act/page/", form).text
    assert len(calls) == 1


def test_the_next_person_can_send_the_same_form_but_another_browser_cannot():
    browser, other = Browser(make.account()), Browser()
    form = browser.fill("/form/")
    browser.post("/act/redirect/", form)
    other.get("/form/")
    assert other.post("/act/redirect/", form).status_code == 403
    browser.post("/account/sign-out/", form)
    browser.post("/act/redirect/", form)
    assert len(calls) == 2


def test_a_repeat_waits_for_the_first_request(monkeypatch):
    assert submissions.claim_or_get_response(b"form") is None
    hour = timedelta(hours=1)
    monkeypatch.setattr(
        "time.sleep", lambda _: submissions.save_response(b"form", b"page", replay_for=hour, keep_for=hour)
    )
    assert submissions.claim_or_get_response(b"form") == b"page"


def test_the_claim_of_a_dead_process_expires(clock):
    submissions.claim_or_get_response(b"form")
    clock.shift(submissions.CLAIM_LIFETIME)
    assert submissions.claim_or_get_response(b"form") is None


def test_reloading_a_page_after_a_change_of_password_does_not_act_again():
    browser = Browser(make.account())
    form = browser.fill("/form/")
    browser.post("/act/page/", form)
    change = browser.fill("/account/password/", password=make.PASSWORD, new_password="another long phrase")
    assert browser.post("/account/password/", change).status_code == 302
    assert "Nothing was done a second time" in browser.post("/act/page/", form).text
    assert len(calls) == 1


def test_a_refused_prompt_is_not_said_to_have_been_done(clock):
    browser = Browser(make.account(operator=True))
    form = browser.fill("/interview/prompts/", phase="memory", text="")
    browser.post("/interview/prompts/", form)
    clock.shift(timedelta(hours=2))
    assert browser.post("/interview/prompts/", form).context["form"].errors
