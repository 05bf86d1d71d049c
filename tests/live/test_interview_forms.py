"""The interview's forms in a real browser: unsent answers, Enter, and the review of flags."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.make import PASSWORD
from tests.support.pages import check

BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("Off", "SecurityError"); } });
"""


@pytest.fixture
def page(embedded, browser):
    embedded.serve("--no-starter")
    return browser(embedded)


def start_interview(page):
    page.goto("/interview/")
    page.get_by_role("button", name="5 prompts about 8").click()
    expect(page.locator(".step")).to_contain_text("1 of 5")
    page.wait_for_load_state()


def answer(page, text):
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".step")).to_contain_text("2 of 5")


def open_tab(page, path):
    """Open a tab that shares the profile, but has its own session storage."""
    with page.expect_popup() as popup:
        page.evaluate("path => window.open(path, '_blank', 'noopener')", path)
    popup.value.wait_for_load_state()
    return popup.value


def stored(page):
    page.wait_for_load_state()
    return page.evaluate("JSON.stringify({...localStorage})")


def offer_machines_interview(page):
    interview = page.request.post("/api/v1/interviews", data={"offer": True}).json()
    for position in range(1, 6):
        answers = f"/api/v1/interviews/{interview['id']}/answers"
        page.request.post(answers, data={"position": position, "answer": "No. I am made of text."})


def test_a_draft_outlives_its_tab_until_it_is_sent_or_old_or_the_person_has_left(page):
    start_interview(page)
    path, text, no = page.url, page.get_by_role("textbox"), page.get_by_label("No", exact=True)
    answer(page, "Already sent")
    assert "Already sent" not in stored(page)

    other = open_tab(page, path)
    other.get_by_role("textbox").fill("Half a thought")
    other.get_by_label("No", exact=True).check()
    other.keyboard.press("Enter")
    other.close()
    page.reload()
    expect(text).to_have_value("Half a thought")
    expect(no).to_be_checked()
    check(page)

    page.clock.set_fixed_time(datetime.now() + timedelta(days=8))
    page.reload()
    expect(text).to_be_empty()
    expect(no).not_to_be_checked()
    assert "Half a thought" not in stored(page)

    text.fill("A secret")
    other = open_tab(page, "/account/delete/")
    other.get_by_role("button", name="Delete me for good").click()
    expect(other.get_by_text("You have been deleted")).to_be_visible()
    expect(text).to_be_empty()
    text.fill("Typed into the old tab")
    assert not any(words in stored(other) for words in ("A secret", "old tab"))


def test_a_judges_scores_are_kept_for_that_interview_and_enter_makes_no_guess(page, embedded):
    for _ in range(2):
        offer_machines_interview(page)
    page.goto("/interview/judge/")
    for option in page.get_by_label("4", exact=True).all():
        option.check()
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator(":checked")).to_have_count(5)
    page.get_by_role("button", name="A machine").click()
    expect(page.get_by_text("came from a machine")).to_be_visible()
    assert embedded.query("SELECT guessed_human FROM interview_judgment") == [(False,)]
    assert "savedAt" not in stored(page)
    page.go_back()
    expect(page.locator(":checked")).to_have_count(0)


def test_a_moderator_unblocks_a_flagged_interview(page, embedded):
    offer_machines_interview(page)
    embedded.run("account", "mod", "--operator", stdin=PASSWORD)
    page.goto("/account/sign-in/?next=/interview/judge/")
    page.get_by_label("Name").fill("mod")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Flag it").click()
    expect(page.get_by_text("No interview is waiting")).to_be_visible()
    page.goto("/interview/flags/")
    check(page)
    page.get_by_role("link", name="Interview 1").click()
    expect(page.get_by_text("Blocked by flags")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Unblock").click()
    expect(page.get_by_text("Interview 1 is allowed")).to_be_visible()


def test_the_interview_works_with_storage_switched_off(page):
    page.add_init_script(BLOCK_STORAGE)
    start_interview(page)
    answer(page, "No storage")
    expect(page.get_by_role("textbox")).to_be_empty()
