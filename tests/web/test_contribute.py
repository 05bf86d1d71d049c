"""The pages on which an author writes, corrects and withdraws a question."""

import pytest

from mindpixel.corpus.models import Question
from tests.support import make
from tests.support.browsers import Browser
from tests.support.pages import words

pytestmark = pytest.mark.django_db
POLISH = {"text": "Czy woda jest mokra?", "answer": "yes"}


def add(client, **fields):
    return client.post("/contribute/", {**POLISH, **fields}, follow=True)


def test_a_second_tap_ends_on_the_success_page_and_a_retyped_question_is_called_ones_own(client):
    browser = Browser()
    form = browser.fill("/contribute/", **POLISH)
    browser.post_and_lose_response("/contribute/", form)
    assert "Thank you. Your question is in." in words(browser.post("/contribute/", form, follow=True))
    retyped = browser.post("/contribute/", browser.fill("/contribute/", **POLISH), follow=True)
    assert "You have already added this question." in words(retyped)
    assert "Someone thought of it before you" in words(add(client))
    assert Question.objects.count() == 1


def test_the_form_offers_the_browsers_language_and_then_the_chosen_one(client):
    page = client.get("/contribute/", headers={"Accept-Language": "pl"})
    assert '<option value="pl" selected>Polish (polski)</option>' in page.text
    add(client, text="Ist Wasser nass?", language="Deutsch")
    assert (
        '<option value="de" selected>' in client.get("/contribute/", headers={"Accept-Language": "pl"}).text
    )


def test_a_refused_form_keeps_what_was_typed(client):
    page = add(client, language="Elvish")
    assert "“elvish” is not known" in words(page)
    assert POLISH["text"] in page.text
    assert '<option value="pl" selected>' in add(client, language="polski", answer="").text


def test_a_question_under_the_wrong_language_is_pointed_out_and_can_be_moved(client):
    hints = client.get("/contribute/similar/", {**POLISH, "language": "en"})
    assert "does not look like English" in words(hints)
    assert "filed under English, but it seems to be in another language" in words(add(client, language="en"))
    old = Question.objects.get()
    form = client.get(f"/questions/{old.pk}/correct/")
    assert POLISH["text"] in form.text
    assert "Similar questions" not in words(form)
    page = words(client.post(f"/questions/{old.pk}/correct/", {**POLISH, "language": "pl"}, follow=True))
    assert "Your correction is saved." in page
    assert "Polish (polski)" in page
    assert "another language" not in page
    assert "replaced it with a corrected question" in words(client.get(f"/questions/{old.pk}/"))


def test_a_second_tap_corrects_or_withdraws_once():
    browser = Browser(author := make.account())
    path = f"/questions/{make.question(author=author).pk}/correct/"
    form = browser.fill(path, **POLISH)
    first, second = browser.post(path, form), browser.post(path, form)
    assert first.url == second.url
    form = browser.fill(first.url + "correct/")
    for _ in range(2):
        page = words(browser.post(first.url + "withdraw/", form, follow=True))
        assert "Its author withdrew it" in page
        assert "moderator" not in page
    assert Question.objects.count() == 2


def test_a_stale_page_says_that_the_votes_came_first_and_keeps_the_typing(client):
    add(client)
    path = f"/questions/{make.votes(Question.objects.get(), [1] * 5).pk}/"
    assert "Correct or withdraw" not in words(client.get(path))
    refused = client.post(path + "correct/", {"text": "Czy lód jest zimny?", "answer": "yes"})
    assert "Czy lód jest zimny?" in refused.text
    for page in (
        refused,
        client.get(path + "correct/", follow=True),
        client.post(path + "withdraw/", follow=True),
    ):
        assert "The votes have decided it." in words(page)


def test_only_the_author_may_change_a_question(client):
    path = f"/questions/{make.question().pk}/"
    assert "Correct or withdraw" not in words(client.get(path))
    responses = (
        client.get(path + "correct/"),
        client.post(path + "correct/", POLISH),
        client.post(path + "withdraw/"),
    )
    assert [response.status_code for response in responses] == [404] * 3
