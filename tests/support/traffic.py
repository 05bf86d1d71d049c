"""People voting and bots being graded on a live site, keeping what the site acknowledged."""

import random
import threading
import time

import httpx

from tests.support.pages import field
from tests.support.services import eventually

DERIVED = (
    'SELECT id, status, answer, anchor_answer, yes, "no", unsure, first_yes, first_no,'
    " probability, queue, needed FROM corpus_question",
    "SELECT id, counted FROM corpus_vote",
    "SELECT person_id, votes, right_yes, right_no, wrong, careful, sensitivity, specificity"
    " FROM corpus_voter",
)


class Traffic:
    def __init__(self, site):
        self.site, self.votes, self.results, self.refusals, self.faults = site, [], [], [], []
        self.stopped = threading.Event()
        self.threads = [
            threading.Thread(target=self._run, args=(work,)) for work in (self._vote, self._vote, self._grade)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        self.flows()
        return self

    def __exit__(self, *error):
        self.stopped.set()
        for thread in self.threads:
            thread.join()

    def flows(self):
        """Wait until more of both kinds have been acknowledged."""
        votes, results = len(self.votes), len(self.results)
        eventually(lambda: len(self.votes) >= votes + 15 and len(self.results) >= results + 3)

    def check_nothing_was_lost(self):
        site = self.site
        assert not self.faults
        assert {reply.status_code for reply in self.refusals} <= {503}
        assert set(self.votes) <= set(site.query("SELECT id, answer FROM corpus_vote"))
        assert all(site.api(f"results/{result['id']}") == result for result in self.results)
        behind = (
            "SELECT 1 FROM corpus_owed UNION ALL SELECT 1 FROM corpus_figure"
            " WHERE name IN ('statistics', 'consensus')"
            " AND version <> (SELECT version FROM corpus_figure WHERE name = 'corpus')"
        )
        eventually(lambda: not site.query(behind), seconds=180)
        by_the_worker = self._derived()
        assert by_the_worker[0]["votes"] >= len(self.votes)
        assert by_the_worker[0]["settled"] > 0
        site.run("recompute")
        assert self._derived() == by_the_worker

    def _derived(self):
        stats = self.site.api("stats") | {"updated_at": None}
        return [stats, *(self.site.query(f"{statement} ORDER BY 1") for statement in DERIVED)]

    def _run(self, work):
        while not self.stopped.wait(0.05):
            try:
                with httpx.Client(base_url=self.site.url, timeout=60) as client:
                    work(client)
            except httpx.HTTPStatusError as error:
                self.refusals.append(error.response)
            except httpx.TransportError:
                pass
            except Exception as error:
                self.faults.append(error)

    def _vote(self, client):
        page = client.get("/vote/").raise_for_status()
        for _ in range(4):
            answer = int(random.random() < 0.9)
            form = {name: field(page, name) for name in ("ticket", "csrfmiddlewaretoken")}
            form["answer"] = ("no", "yes")[answer]
            page = client.post("/vote/", data=form, headers={"HX-Request": "true"}).raise_for_status()
            self.votes.append((int(field(page, "vote_id")), answer))

    def _grade(self, client):
        battery = client.post("/api/v1/batteries", json={"size": 4}).raise_for_status().json()
        answers = {"answers": [{"id": item["id"], "answer": "yes"} for item in battery["items"]]}
        self.results.append(
            client.post(f"/api/v1/batteries/{battery['id']}/answers", json=answers).raise_for_status().json()
        )
        time.sleep(0.1)
