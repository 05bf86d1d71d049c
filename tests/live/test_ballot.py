"""The ballot on a small phone, and under second taps."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import check

SENTENCE = "Would a person who walks through the rain without an umbrella be wetter than one at home, "


def import_questions(site, lengths):
    rows = [f'"{n} {(SENTENCE * 4)[: length - 4]}?"' for n, length in enumerate(lengths)]
    (site.folder / "questions.csv").write_text("\n".join(["question", *rows]))
    site.run("import", "questions", "questions.csv")


def test_the_reply_is_in_view_and_the_buttons_stay_put(embedded, browser):
    # A newcomer on a public site gets the longest replies.
    embedded.variables["MINDPIXEL_SITE_URL"] = embedded.url
    embedded.serve()
    import_questions(embedded, [80, 150, 300])
    page, votes = browser(embedded), 0
    for path, width, height, taps in (
        ("/", 360, 640, 4),
        ("/vote/", 360, 640, 2),
        ("/vote/", 390, 844, 2),
        ("/", 390, 844, 2),
    ):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path)
        yes = page.get_by_role("button", name="Yes", exact=True)
        place = yes.bounding_box()
        for _ in range(taps):
            assert yes.bounding_box() == place
            # Playwright would scroll the page to find a way past the pause that follows a tap.
            expect(page.locator("#ballot > div")).to_have_css("pointer-events", "auto")
            yes.click()
            votes += 1
            expect(page.locator("#ballot")).to_contain_text(
                f"{votes + 1} of 10" if votes < 10 else "Round done"
            )
            reply = page.locator(".reply").bounding_box()
            assert page.evaluate("scrollY") == 0
            assert reply["y"] + reply["height"] <= height
    check(page)
    page.goto("/me/")
    check(page)


@pytest.mark.parametrize("javascript", [True, False])
def test_a_second_tap_on_a_slow_link_acts_once(embedded, browser, javascript):
    embedded.serve()
    page = browser(embedded, java_script_enabled=javascript)
    page.goto("/vote/")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send(
        "Network.emulateNetworkConditions",
        {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1},
    )

    def tap_twice(name, outcome):
        button = page.get_by_role("button", name=name).first
        button.click(trial=True)
        box = button.bounding_box()
        page.mouse.dblclick(box["x"] + 10, box["y"] + 10, delay=80)
        expect(page.get_by_text(outcome)).to_have_count(1)

    first = page.locator("#question").inner_text()
    tap_twice("Yes", "You are the first")
    tap_twice("Undo", "Vote withdrawn")
    page.get_by_text("Flag the question you answered").click()
    tap_twice("Spam", "A moderator will look at the question you answered")
    second = page.locator("#question").inner_text()
    page.get_by_text("Flag this question").click()
    tap_twice("Spam", "You flagged")
    if javascript:
        check(page)
    assert embedded.query("SELECT answer, withdrawn FROM corpus_vote") == [(1, 1)]
    flagged = "SELECT text FROM corpus_flag f JOIN corpus_question q ON q.id = question_id ORDER BY f.id"
    assert embedded.query(flagged) == [(first,), (second,)]
