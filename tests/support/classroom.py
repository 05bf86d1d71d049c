"""A class that plays a whole imitation game over HTTP, polling as its browsers would."""

import html
import json
import re
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import httpx

from tests.support.pages import field
from tests.support.services import eventually

HTMX = {"HX-Request": "true"}
_LINE = re.compile(r'<li class="(own|theirs)".*?<span>(.*?)</span>', re.DOTALL)


class DueMessage(NamedTuple):
    """The next message that a student will send, and when they will have typed it."""

    conversation: str
    number: int
    time: float


class Browser:
    """An HTTP client with its own cookies, which adds the CSRF token to each form."""

    def __init__(self, site):
        # Without TLS there is nothing to verify, and loading the certificates is slow.
        self.client = httpx.Client(base_url=site.url, timeout=60, follow_redirects=True, verify=False)

    def post(self, path, form, **options):
        return self.client.post(
            path, data={"csrfmiddlewaretoken": self.client.cookies["csrftoken"], **form}, **options
        )


class Student(Browser):
    """A scripted student. `sent` and `seen` record when it sent each message and first saw each reply."""

    def __init__(self, site, path, name, *, typing):
        super().__init__(site)
        self.path, self.name, self.typing = path, name, typing
        self.sent, self.seen, self.lines, self.faults = {}, {}, {}, []
        self.screen, self.due, self.verdict = {"stage": "", "news": ""}, None, None
        self.client.get(path)
        self.post(path, {"name": name}).raise_for_status()

    def play(self, stop):
        while not stop.wait(1):
            try:
                self._read(self.client.get(self.path, params=self.screen, headers=HTMX))
                if self.verdict:
                    self._read(
                        self.post(f"{self.path}seat/decide/", self.verdict | self.screen, headers=HTMX)
                    )
                elif self.due and time.time() >= self.due.time:
                    self._say(self.due.conversation, self.due.number)
            except httpx.TransportError:
                pass
            except Exception as error:
                self.faults.append(error)

    def _say(self, conversation, number):
        form = {"conversation_id": conversation, "number": number, "text": f"{self.name} says {number}"}
        pressed = time.time()
        reply = self.post(f"{self.path}seat/say/", form | self.screen, headers=HTMX)
        if "has ended" not in reply.text:
            reply.raise_for_status()
            self.sent[conversation, number] = form["text"], pressed
            self._read(reply)

    def _read(self, reply):
        if reply.raise_for_status().status_code == 204:
            return
        with suppress(AssertionError):
            self.screen["stage"] = field(reply, "stage")
        self.screen["news"], self.due, self.verdict = field(reply, "news"), None, None
        chat = re.search(r'(?:id="log-|name="human" value=")(\w+)', reply.text)
        if not chat:
            return
        lines = [(side, html.unescape(text)) for side, text in _LINE.findall(reply.text)]
        before, self.lines[chat[1]] = self.lines.get(chat[1], []), lines
        assert lines[: len(before)] == before, "A message was lost or moved."
        for number, (side, _) in enumerate(lines, 1):
            if side == "theirs":
                self.seen.setdefault((chat[1], number), time.time())
        if "Time is up" in reply.text:
            self.verdict = {
                "round": field(reply, "round"),
                "human": chat[1] if " says " in lines[1][1] else "",
            }
        elif "Your turn" in reply.text:
            self.due = DueMessage(chat[1], int(field(reply, "number")), time.time() + self.typing())


class Classroom(Browser):
    """The host of a game. Inside a `with` block, its students play in threads."""

    def __init__(self, site, size, *, typing=lambda: 0, **options):
        super().__init__(site)
        self.client.get("/rooms/new/game/")
        form = {
            "title": "Class",
            "format": "verdict",
            "minutes": 7,
            "confederates": 2,
            "elizas": 1,
            "relays": 0,
        }
        self.path = (
            self.post("/rooms/new/game/", form | options).raise_for_status().url.path.removesuffix("host/")
        )
        self.students = [Student(site, self.path, f"Student {n}", typing=typing) for n in range(size)]
        self.stop = threading.Event()
        self.threads = [threading.Thread(target=student.play, args=(self.stop,)) for student in self.students]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
            time.sleep(1 / len(self.threads))
        self.press("deal")
        return self

    def __exit__(self, *error):
        self.stop.set()
        for thread in self.threads:
            thread.join()

    def press(self, action, **form):
        self.post(f"{self.path}host/", {"action": action, **form}).raise_for_status()

    def figure(self, name):
        """Return one of the counts on the host's live view."""
        page = self.client.get(f"{self.path}host/", headers=HTMX).raise_for_status()
        return int(re.search(rf"{name}</dt>\s*<dd>([\d,]+)", page.text)[1].replace(",", ""))

    def end_round(self):
        self.press("end")
        eventually(lambda: not self.figure("still deciding"))

    def table(self, name):
        """Download one of the room's tables, and return its rows."""
        lines = self.client.get(f"{self.path}report/{name}.jsonl").raise_for_status().text.splitlines()
        return [json.loads(line) for line in lines]

    def check_nothing_was_lost(self):
        """Check what was stored against what was sent and seen. Return it by conversation and number."""
        stored = {(row["conversation"], row["number"]): row for row in self.table("messages")}
        for student in self.students:
            assert not student.faults, student.faults
            assert all(stored[key]["text"] == text for key, (text, _) in student.sent.items())
            for conversation, lines in student.lines.items():
                assert [text for _, text in lines] == [
                    stored[conversation, n + 1]["text"] for n in range(len(lines))
                ]
        verdicts = self.table("verdicts")
        judges = {student.name: student for student in self.students}
        for row in verdicts:
            assert row["right"], row
            assert len(judges[row["judge"]].lines[row["conversation"]]) == row["messages"], row
        return stored
