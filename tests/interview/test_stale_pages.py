"""The interview's pages on a second tap, and after something has changed since they were shown."""

import pytest

from mindpixel.interview.actions import taking
from mindpixel.interview.models import SCALES, Interview, Judgment, Step
from tests.support import make
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db

JUDGE = "/interview/judge/"
JUDGMENT = {"guess": "human", **dict.fromkeys(SCALES, 4)}
REPLIES = [JUDGMENT, {"pass": "skip"}, {"pass": "flag"}]
HTMX = {"HX-Request": "true"}


def offered(answer):
    return make.interview(lambda step: answer, by_hand=True, person=make.guest(), offer=True)


def withdraw(interview):
    taking.set_offered(interview=interview, person=interview.person, offered=False)


def delete(interview):
    taking.delete_interview(interview=interview, person=interview.person)


def start(client):
    return client.post("/interview/", {"form": "short"}).url


def tap_twice(client, page, path, form):
    """Send one form twice, and follow only the second response, as a browser does."""
    form = {"csrfmiddlewaretoken": field(page, "csrfmiddlewaretoken"), **form}
    client.post(path, form)
    client.cookies.pop("messages", None)
    return client.post(path, form, follow=True)


@pytest.mark.parametrize("take_away", [withdraw, delete])
@pytest.mark.parametrize("reply", REPLIES)
def test_a_judge_whose_interview_has_gone_is_told_and_gets_the_next(client, take_away, reply):
    first, _ = offered("The first"), offered("The second")
    ticket = field(client.get(JUDGE), "ticket")
    take_away(first)
    page = client.post(JUDGE, {"ticket": ticket, **reply}, follow=True)
    assert page.redirect_chain == [(JUDGE, 302)]
    assert "was withdrawn from judging" in page.text
    assert "The second" in page.text
    assert not Judgment.objects.exists()


def test_a_judge_who_has_signed_in_since_gets_a_page_that_works(client):
    offered("Mine")
    ticket = field(client.get(JUDGE), "ticket")
    client.force_login(make.account())
    page = client.post(JUDGE, {"ticket": ticket, **JUDGMENT})
    assert page.status_code == 409
    assert "before you signed in or out" in page.text
    assert "came from" in client.post(JUDGE, {"ticket": field(page, "ticket"), **JUDGMENT}, follow=True).text


@pytest.mark.parametrize(
    ("reply", "told"), list(zip(REPLIES, ["a person.", "skipped", "flagged"], strict=True))
)
def test_a_judges_second_tap_succeeds_even_if_the_interview_has_gone_since(client, reply, told):
    interview = offered("Mine")
    form = {"ticket": field(client.get(JUDGE), "ticket"), **reply}
    client.post(JUDGE, form, follow=True)
    withdraw(interview)
    assert told in client.post(JUDGE, form, follow=True).text
    assert Judgment.objects.count() == 1


def test_an_old_tab_can_judge_what_was_skipped_and_flag_what_was_judged_but_not_judge_again(client):
    offered("Mine")
    ticket = {"ticket": field(client.get(JUDGE), "ticket")}
    for reply in ({"pass": "skip"}, JUDGMENT, {"pass": "flag"}, {"pass": "skip"}):
        client.post(JUDGE, ticket | reply)
    page = client.post(JUDGE, ticket | JUDGMENT | {"guess": "machine"}, follow=True)
    assert "your first judgment stands" in page.text
    assert list(Judgment.objects.values_list("guessed_human", "flagged")) == [(True, True)]


def test_two_taps_start_one_interview_and_delete_it_without_an_error(client):
    page = tap_twice(client, client.get("/interview/"), "/interview/", {"form": "short"})
    path = Interview.objects.get().get_absolute_url()
    assert (
        "The interview has been deleted"
        in tap_twice(client, page, f"{path}change/", {"action": "delete"}).text
    )
    assert "may have been deleted" in client.post(path, {"position": 1, "text": "Late"}).text


def test_two_taps_offer_or_withdraw_it_once(client):
    interview = make.interview(by_hand=True, person=make.account())
    client.force_login(interview.person)
    page, path = client.get(interview.get_absolute_url()), f"{interview.get_absolute_url()}change/"
    for action, shown in [("offer", "waiting for judges"), ("withdraw", "Offer it for judging")] * 2:
        page = tap_twice(client, page, path, {"action": action})
        assert shown in page.text


@pytest.mark.parametrize(("headers", "status"), [({}, 409), (HTMX, 200)])
@pytest.mark.parametrize("answered", [1, 5])
def test_an_answer_from_an_old_tab_is_shown_with_a_way_to_go_on(client, headers, status, answered):
    path = start(client)
    for position in range(1, answered + 1):
        client.post(path, {"position": position, "text": "First"})
    page = client.post(path, {"position": answered, "text": "<b>Second</b>"}, headers=headers)
    assert page.status_code == status
    assert "This text was not saved: <b>Second</b>" in words(page)
    assert f'href="{path}">Go on' in page.text
    assert Step.objects.get(position=answered).answer == "First"


def test_without_javascript_a_refused_answer_stays_in_its_form(client):
    path = start(client)
    assert "Write an answer" in (page := client.post(path, {"position": 1})).text
    assert field(page, "position") == "1"
    client.post(path, {"position": 1, "skip": "on"})
    page = client.post(path, {"position": 2, "opening": "no", "text": "x" * 5001})
    assert page.status_code == 400
    assert "at most 5,000" in page.text
    assert f">{'x' * 5001}</textarea>" in page.text
    assert 'value="no" checked' in " ".join(page.text.split())


def test_the_pages_say_beforehand_that_an_answer_is_final(client):
    assert "You cannot change an answer once it is sent" in words(client.get("/interview/"))
    path = start(client)
    for position in range(1, 5):
        assert "You cannot come back to this prompt" in words(client.get(path))
        client.post(path, {"position": position, "skip": "on"})
    assert "This is the last prompt. You cannot change" in words(client.get(path))


def test_an_interview_with_no_answers_has_no_button_to_offer_it(client):
    interview = make.interview(lambda step: None, by_hand=True, person=make.account())
    client.force_login(interview.person)
    page = client.get(interview.get_absolute_url())
    assert "nothing to judge" in page.text
    assert "Offer it for judging" not in page.text
