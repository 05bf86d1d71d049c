"""The whole loop, in both sizes."""

import re
import subprocess
import sys

import httpx
from playwright.sync_api import expect

from tests.support.make import at_once
from tests.support.pages import field
from tests.support.services import ROOT, eventually

QUESTION = "Is a wet towel heavier than the same towel dry?"


def test_a_contribution_is_voted_on_settled_and_drawn(site, browser):
    (site.folder / "no.csv").write_text("question,answer\nIs ice hot?,no\n")
    site.run("import", "questions", "no.csv")
    site.serve()
    author = browser(site)
    author.goto("/contribute/")
    author.get_by_label("Your question").fill(QUESTION)
    author.get_by_label("Yes").check()
    author.get_by_role("button", name="Add my question").click()
    for votes in range(5):
        expect(author.get_by_text(f"{votes} of 5 votes")).to_be_visible()
        voter = browser(site, java_script_enabled=votes != 1)
        voter.goto("/")
        expect(voter.locator("#question")).to_have_text(QUESTION)
        if votes == 2:
            voter.keyboard.press("y")
        else:
            voter.get_by_role("button", name="Yes").click()
        expect(voter.locator(".reply")).to_contain_text("You said yes")
    expect(voter.locator(".reply")).to_contain_text("Your vote settled this")
    expect(author.get_by_text("Settled by people’s votes")).to_be_visible()
    assert {item["text"] for item in site.api("batteries", {"size": 2})["items"]} == {QUESTION, "Is ice hot?"}
    eventually(lambda: site.api("stats")["settled"] == 1)


def test_78_people_on_one_address_vote_at_once(site):
    site.serve()

    def vote_five_times(n):
        with httpx.Client(base_url=site.url, timeout=60) as client:
            page = client.get("/vote/")
            for _ in range(5):
                form = {name: field(page, name) for name in ("ticket", "csrfmiddlewaretoken")}
                page = client.post(
                    "/vote/",
                    data={**form, "answer": "yes" if n % 8 else "no"},
                    headers={"HX-Request": "true"},
                )
                assert page.status_code == 200
                assert "You said" in page.text

    at_once(78, vote_five_times)
    eventually(lambda: not site.query("SELECT 1 FROM corpus_owed"))
    assert site.query("SELECT count(*), count(DISTINCT person_id) FROM corpus_vote") == [(390, 78)]
    rows = site.query(
        "SELECT question_id, sum(answer), sum(1 - answer) FROM corpus_vote GROUP BY 1 ORDER BY 1"
    )
    assert site.query('SELECT id, yes, "no" FROM corpus_question WHERE yes + "no" > 0 ORDER BY 1') == rows
    eventually(lambda: site.api("stats")["counted_votes"] == 390)


def test_the_printed_commands_and_the_examples_work(embedded):
    printed = embedded.serve().log.read_text()
    assert embedded.url in printed
    assert embedded.variables["MINDPIXEL_HOME"] in printed
    operator, bot = (line for line in printed.splitlines() if line.startswith("  "))
    readme = re.search(r"```sh\n(BATTERY=.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    terminal = embedded.variables | {"MINDPIXEL_HOME": str(embedded.folder / "elsewhere")}
    for command, expected in (
        (operator, "Recovery code"),
        (bot, f"{embedded.url}/results/"),
        (f"{sys.executable} {ROOT}/examples/bot.py {embedded.url}", f"{embedded.url}/results/"),
        (readme.replace("http://127.0.0.1:8000", embedded.url), '"score"'),
    ):
        assert expected in subprocess.check_output(
            ["bash", "-ec", command], input="", text=True, env=terminal
        )
    assert embedded.query("SELECT username FROM people_person WHERE is_superuser") == [("admin",)]


def test_bodies_as_real_clients_send_them(embedded):
    embedded.serve()
    url = f"{embedded.url}/api/v1/batteries"
    assert httpx.post(url, content=iter([b'{"size"', b": 4}"])).json()["size"] == 4
    assert httpx.post(url, content=b" " * 20_000_000).json()["code"] == "too_large"
    assert httpx.post(url, content=iter([b" " * 1_000_000] * 5)).json()["code"] == "too_large"


def test_a_taken_port_is_refused_and_a_killed_server_frees_its_own(embedded):
    server = embedded.serve("--no-starter")
    assert embedded.api("stats")["questions"] == 0
    refused = embedded.run("serve", "--port", embedded.port, check=False)
    assert refused.returncode == 1
    assert "--port" in refused.stderr
    server.popen.kill()
    eventually(lambda: not embedded.healthy())
