"""Double taps and reloads, in Chromium on a slow link, and from several processes at once."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import expect

from tests.support.make import PASSWORD
from tests.support.pages import check, field


def slow_down(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)


def tap_twice(page, name):
    # Playwright holds its own input back while a page loads, so the page makes the taps.
    button = page.get_by_role("button", name=name)
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 250); }")


def contribute(page, text):
    page.goto("/contribute/")
    page.get_by_label("Your question").fill(text)
    page.get_by_label("Yes").check()
    page.get_by_role("button", name="Add my question").click()
    expect(page.locator("h1")).to_have_text(text)


def test_signing_up_and_recovering_on_a_slow_link(embedded, browser):
    embedded.serve("--no-starter")
    page, code = browser(embedded), None
    slow_down(page)
    for path, button in (("sign-up", "Make my account"), ("recover", "Set my password")):
        page.context.clear_cookies()
        page.goto(f"/account/{path}/?next=/account/password/")
        page.get_by_label("Name").fill("ada")
        page.get_by_label("password").fill(PASSWORD)
        if code:
            page.get_by_label("Recovery code").fill(code)
        tap_twice(page, button)
        code = page.locator("#secret").inner_text()
        page.reload()
        expect(page.locator("#secret")).to_have_text(code)
        page.get_by_role("link", name="I have saved it").click()
        expect(page.locator("h1")).to_have_text("Change your password")
    check(page)
    assert embedded.query("SELECT username FROM people_person") == [("ada",)]


def test_one_form_sent_to_several_processes_at_once_acts_once(site):
    site.serve("--no-starter", "--workers", "2")
    url = f"{site.url}/account/sign-up/"
    page = httpx.get(url)
    form = {"csrfmiddlewaretoken": field(page, "csrfmiddlewaretoken"), "name": "ada", "password": PASSWORD}
    cookies = dict(page.cookies)
    with ThreadPoolExecutor(6) as pool:
        pages = list(pool.map(lambda _: httpx.post(url, data=form, cookies=cookies, timeout=60), range(6)))
    assert len({re.search(r'id="secret">(.*?)<', page.text)[1] for page in pages}) == 1
    assert len({page.cookies["sessionid"] for page in pages}) == 1


def test_a_double_press_on_approve_does_not_approve_the_next_question(embedded, browser):
    embedded.variables["MINDPIXEL_HOLD_ALL"] = "on"
    embedded.run("account", "mod", "--operator", stdin=PASSWORD)
    embedded.serve("--no-starter")
    page = browser(embedded)
    for number in range(4):
        contribute(page, f"Is {number} a number?")
    page.goto("/moderate/")
    page.get_by_label("Name").fill("mod")
    page.get_by_label("Password").fill(PASSWORD)
    check(page)
    page.get_by_role("button", name="Sign in").click()
    approve = page.get_by_role("button", name="Approve")
    # From the second question on, the page has the same layout each time.
    approve.click()
    expect(page.locator("h1")).to_have_text("Is 1 a number?")
    expect(approve).to_be_enabled()
    box = approve.bounding_box()
    page.clock.install()
    presses = {2: lambda: page.mouse.click(box["x"] + 20, box["y"] + 20), 3: lambda: page.keyboard.press("a")}
    for following, press in presses.items():
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
        press()
        expect(page.locator("h1")).to_have_text(f"Is {following} a number?")
        expect(approve).to_be_disabled()
        press()
        page.clock.resume()
        expect(approve).to_be_enabled()
    statuses = embedded.query("SELECT status FROM corpus_question ORDER BY id")
    assert statuses == [("open",), ("open",), ("open",), ("held",)]


def test_the_second_person_finds_themselves_and_comes_back(embedded, browser):
    embedded.serve()
    page = browser(embedded)
    for text in ("Is a wombat furry?", "Is a quokka furry?"):
        contribute(page, text)
        page.get_by_role("button", name="Next person").click()
        expect(page.get_by_text("Hello, next person")).to_be_visible()
    page.get_by_role("link", name="Earlier people").click()
    check(page)
    page.get_by_role("listitem").filter(has_text="quokka").get_by_role("button").click()
    expect(page.get_by_role("link", name="Is a quokka furry?")).to_be_visible()
