"""Taking a machine through a battery, so that an interruption loses nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Conflict, Expired, Refusal
from mindpixel.machines.answerer import Answerer, Misaligned, Notify
from mindpixel.machines.journal import Journal, open_journal
from mindpixel.machines.site import Document, Site

# The refusals after which a battery can never be graded with our answers.
LOST = {
    "expired": "has expired",
    "not_found": "is no longer on the site",
    "already_graded": "was graded with other answers",
}


@dataclass(frozen=True)
class Runner:
    site: Site
    machine: Answerer
    home: Path
    notify: Notify
    progress_bar: Callable[[str], AbstractContextManager[Callable[[int, int], None]]]

    def results(
        self, request: BatteryRequest, *, retrial: bool = False, fresh: bool = False
    ) -> Iterator[Document]:
        """The battery's result, then its retrial's. The first stays resumable until the second is in."""
        identity = [self.site.identity, self.machine.identity, request.as_json()]
        with open_journal(self.home, identity) as journal:
            if fresh:
                journal.discard()
            yield self._take(journal, lambda: self.site.draw(request))
            if retrial:
                yield self._retake(journal)
            journal.discard()

    def _retake(self, first: Journal) -> Document:
        with open_journal(self.home, ["retrial", first.battery_id]) as journal:
            try:
                result = self._take(journal, lambda: self.site.retrial(first.battery_id))
            except Refusal as refusal:
                if refusal.code == "retrial_used":
                    first.discard()
                raise
            journal.discard()
            return result

    def _take(self, journal: Journal, draw: Callable[[], Document]) -> Document:
        if journal.battery_id:
            try:
                return self._finish(self._resume(journal), journal)
            except Refusal as refusal:
                if refusal.code not in LOST:
                    raise
                self.notify(f"The unfinished battery {LOST[refusal.code]}. Starting afresh.")
                journal.discard()
        battery = self._draw(draw)
        journal.start(battery["id"], {})
        return self._finish(battery, journal)

    def _draw(self, draw: Callable[[], Document]) -> Document:
        try:
            return draw()
        except Refusal as refusal:
            if refusal.code != "battery_open" or not refusal.extra.get("battery"):
                raise
            battery = self.site.battery(str(refusal.extra["battery"]))
        self.notify(f"This machine has an open sealed battery of {battery['size']}. Taking that up.")
        return battery

    def _resume(self, journal: Journal) -> Document:
        battery = self.site.battery(journal.battery_id)
        if len(journal.answers) < battery["size"]:
            if battery.get("result"):
                raise Conflict("This battery is graded.", code="already_graded")
            if datetime.fromisoformat(battery["expires_at"]) <= datetime.now(UTC):
                raise Expired("This battery has expired.")
            journal.start(journal.battery_id, self.machine.reusable(journal.answers))
        self.notify(
            f"Resuming with {len(journal.answers)} of {battery['size']} answers. --fresh would discard them."
        )
        return battery

    def _finish(self, battery: Document, journal: Journal) -> Document:
        try:
            self._ask(battery, journal)
            return self.site.grade(battery["id"], journal.answers, journal.run)
        except Misaligned:
            journal.start(battery["id"], {})
            raise
        except (Refusal, KeyboardInterrupt) as error:
            if journal.answers and getattr(error, "code", None) not in LOST:
                self.notify(
                    f"Stopped with {len(journal.answers)} of {battery['size']} answers saved. "
                    "Run the command again to resume."
                )
            raise

    def _ask(self, battery: Document, journal: Journal) -> None:
        left = {item["id"]: item["text"] for item in battery["items"] if item["id"] not in journal.answers}
        if not left:
            return
        ours = {"resumed_answers": len(journal.answers), "mindpixel_version": version("mindpixel")}
        with self.progress_bar("Asking") as progress, closing(self.machine.answer(left)) as answers:
            progress(len(journal.answers), battery["size"])
            for item, answer in answers:
                journal.record(item, answer, self.machine.describe() | ours)
                progress(len(journal.answers), battery["size"])
