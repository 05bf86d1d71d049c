"""A rater in Chromium goes back and forth, and loses nothing."""

import time

from playwright.sync_api import expect

from tests.live.test_rooms import enter, open_room, press
from tests.support.pages import check


def test_a_rater_keeps_their_comments_and_corrects_the_last_rating(embedded, browser):
    embedded.serve()
    host, code = open_room(
        embedded,
        browser,
        "The judging study",
        lambda host: host.get_by_label("Questions", exact=True).fill("2"),
    )
    subjects = [enter(embedded, browser, code) for _ in range(2)]
    for page in subjects:
        press(page, "I agree")
        expect(page.locator(".step")).to_contain_text("1 of 2")
    (page,) = [page for page in subjects if page.get_by_label("A comment").count()]
    page.route("**/seat/answer/", lambda route: (time.sleep(0.3), route.continue_()))
    comment = page.get_by_label("A comment")

    comment.fill("It depends")
    page.get_by_role("button", name="Strongly agree").dblclick()
    expect(page.locator(".step")).to_contain_text("2 of 2")
    comment.fill("Half a thou")
    press(page, "Back")
    expect(comment).to_have_value("It depends")
    page.reload()
    expect(comment).to_have_value("It depends")
    check(page)
    press(page, "Neither")
    expect(comment).to_have_value("Half a thou")
    press(page, "Strongly agree")
    expect(page.get_by_text("Your last rating is 1")).to_be_visible()
    check(page)
    press(page, "Change it")
    expect(comment).to_have_value("Half a thou")
    press(page, "Strongly disagree")
    expect(page.get_by_text("Your last rating is 5")).to_be_visible()
    host.goto(f"/rooms/{code}/report/")
    expect(host.get_by_text("It depends")).to_contain_text("rated 3")
    expect(host.get_by_text("Half a thou")).to_contain_text("rated 5")
