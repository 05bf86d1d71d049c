"""A public site on the full stack: a newcomer's checks, and a new account's way to the sealed pool."""

from playwright.sync_api import expect

from tests.support.make import PASSWORD
from tests.support.pages import check


def fill_in_account(page, name, button):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def test_a_newcomer_is_checked_and_then_asks_for_the_sealed_pool(full, browser):
    full.variables["MINDPIXEL_SITE_URL"] = full.url
    rows = [f"Is secret {n} real?,{'yes' if n % 2 else 'no'}" for n in range(50)]
    (full.folder / "secret.csv").write_text("\n".join(["question,answer", *rows]))
    full.serve()
    full.run("import", "questions", "secret.csv", "--sealed")
    full.run("account", "boss", "--operator", stdin=PASSWORD)

    page = browser(full)
    page.goto("/questions/")
    page.goto("/vote/")
    page.get_by_role("button", name="Yes", exact=True).click()
    expect(page.get_by_text("That was a check question")).to_be_visible()
    check(page)
    assert full.query("SELECT count(*) FROM corpus_seen") == [(40,)]

    page.goto("/account/sign-up/")
    fill_in_account(page, "newcomer", "account")
    page.wait_for_load_state()
    page.goto("/machines/")
    page.get_by_label("Name").fill("bot")
    page.get_by_label("Version").fill("1")
    page.get_by_role("button", name="Register").click()
    key = page.locator("#secret").inner_text()

    def take_sealed_test():
        command = ("mist", "--baseline", "yes", "--pool", "sealed", "--site", full.url)
        return full.run(*command, check=False, MINDPIXEL_KEY=key)

    runs = [take_sealed_test() for _ in range(4)]
    assert [run.returncode for run in runs] == [0, 0, 0, 1]
    assert "Ask the staff to approve your account" in runs[-1].stderr
    page.goto("/machines/")
    check(page)
    page.get_by_label("Who are you").fill("A student, testing a small model.")
    page.get_by_role("button", name="Ask for approval").click()
    expect(page.get_by_text("You asked for approval")).to_be_visible()

    staff = browser(full)
    staff.goto("/moderate/")
    fill_in_account(staff, "boss", "Sign in")
    staff.get_by_role("link", name="1 waiting").click()
    check(staff)
    staff.get_by_role("button", name="Approve newcomer").click()
    expect(staff.get_by_text("That account is now approved")).to_be_visible()
    assert take_sealed_test().returncode == 0
