"""The host's pages in Chromium, and a restart while a chat model is being asked."""

import threading

from playwright.sync_api import expect

from tests.live.test_rooms import enter, open_room, press
from tests.machines import mocks
from tests.support.classroom import Classroom
from tests.support.pages import check
from tests.support.services import eventually


def double_tap(page, text):
    """Tap the same spot twice. The second tap comes when the next page has put another button there."""
    box = page.get_by_text(text).bounding_box()
    spot = box["x"] + 20, box["y"] + box["height"] / 2
    with page.expect_navigation(wait_until="commit"):
        page.get_by_text(text).click()
    page.wait_for_selector(".host-buttons")
    # However slow this computer is, the new page has only just appeared.
    page.evaluate("document.querySelector('.host-buttons').style.animationDuration = '60s'")
    page.mouse.click(*spot)
    page.reload()


def test_the_live_view_fits_a_laptop_and_a_double_tap_presses_one_button(embedded, browser):
    embedded.serve()
    host, code = open_room(embedded, browser, "The imitation game")
    enter(embedded, browser, code, "Ada")
    expect(host.get_by_text("too few students for all the confederates")).to_be_visible()
    check(host)
    host.set_viewport_size({"width": 1280, "height": 800})
    for name in ("Seats", "Preview the results"):
        expect(host.get_by_role("link", name=name)).to_be_in_viewport(ratio=1)
    expect(host.locator("#room-code")).to_be_in_viewport(ratio=1)
    host.set_viewport_size({"width": 390, "height": 800})
    double_tap(host, "Deal the parts")
    press(host, "Start round 1")
    press(host, "End the round")
    expect(host.get_by_role("button", name="Start round 2")).to_have_accessible_description(
        "Everyone has met all their partners, so there is no round left to start."
    )
    host.get_by_text("Finish…").dblclick()
    host.get_by_text("Finish…").click()
    expect(host.get_by_role("button", name="No more rounds")).to_be_visible()
    check(host)
    host.get_by_role("link", name="Seats").click()
    host.get_by_text("Remove Ada…").click()
    check(host)
    press(host, "Remove Ada now")
    expect(host.get_by_text("Removed")).to_be_visible()


def test_a_reply_arrives_although_the_server_is_killed_while_it_asks_the_model(embedded):
    killed = threading.Event()
    with mocks.Chat() as model:
        model.respond = lambda request: (
            mocks.completion("hi") if killed.is_set() else killed.wait(60) and mocks.HANG_UP
        )
        embedded.variables |= {"MINDPIXEL_WITNESS_URL": model.url, "MINDPIXEL_WITNESS_MODEL": "tiny"}
        server = embedded.serve()
        with Classroom(embedded, 1, elizas=0, chat_models=1) as room:
            room.press("start", number=1)
            eventually(lambda: model.requests)
            server.kill()
            killed.set()
            embedded.serve()
            eventually(lambda: room.students[0].seen)
