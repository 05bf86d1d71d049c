"""Finishing a test, sharing it and redacting one of its questions, in Chromium."""

from playwright.sync_api import expect

from tests.support.make import PASSWORD
from tests.support.pages import check


def take_two_questions(page):
    page.get_by_role("button", name="Take this same test").click()
    for place in (1, 2):
        expect(page.locator(".step")).to_contain_text(f"{place} of 2")
        page.get_by_role("button", name="No").click()
    expect(page.get_by_text("Your last answer is no")).to_be_visible()


def test_a_test_is_corrected_shared_and_redacted(embedded, browser):
    embedded.run("account", "mod", "--operator", stdin=PASSWORD)
    embedded.serve()
    battery = embedded.api("batteries", {"size": 2})
    answers = [{"id": item["id"], "answer": "yes"} for item in battery["items"]]
    result = embedded.api(f"batteries/{battery['id']}/answers", {"answers": answers})
    sender, friend = browser(embedded), browser(embedded)
    sender.goto(result["url"])
    sender.clock.install()
    take_two_questions(sender)
    sender.get_by_role("button", name="Change it").click()
    expect(sender.locator(".step")).to_contain_text("2 of 2")
    # The timer of the step that was left must not finish the test.
    sender.clock.run_for(11_000)
    sender.get_by_role("button", name="Yes").click()
    expect(sender.get_by_text("Your last answer is yes")).to_be_visible()
    sender.reload()
    check(sender)
    sender.get_by_role("button", name="Finish the test").click()
    expect(sender.locator("h1")).to_contain_text("You got")

    friend.goto(sender.url)
    check(friend)
    friend.clock.install()
    take_two_questions(friend)
    friend.clock.run_for(11_000)
    expect(friend.locator("h1")).to_have_text("You got 1 of 2")
    sender.reload()
    expect(sender.get_by_role("heading", name="Friends who took this test")).to_be_visible()
    check(sender)

    item = result["items"][0]
    friend.goto(f"/moderate/{item['question_id']}/")
    friend.get_by_label("Name").fill("mod")
    friend.get_by_label("Password").fill(PASSWORD)
    friend.get_by_role("button", name="Sign in").click()
    expect(friend.locator("h1")).to_have_text(item["text"])
    check(friend)
    friend.get_by_role("link", name="Redact it").click()
    check(friend)
    friend.get_by_role("button", name="Redact it for good").click()
    expect(friend.get_by_text("This question is redacted")).to_be_visible()
    check(friend)
    assert "redacted" in embedded.api(f"results/{result['id']}")["items"][0]["text"]

    for path in ("/mist/?language=pl", "/leaderboard/"):
        friend.goto(path)
        check(friend)
    friend.get_by_role("link", name="baseline:").first.click()
    expect(friend.get_by_role("heading", name="Its runs")).to_be_visible()
    check(friend)
