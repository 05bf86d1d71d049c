"""The file that lets a run resume. Its first line has the battery's id, and each later line has an answer."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mindpixel.machines.base import Answer, answer_as_json, answer_from_json


class Journal:
    """The saved state of one run. `battery_id` is empty until a battery has been drawn."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.battery_id = ""
        self.answers: dict[int, Answer] = {}
        self.run: dict[str, Any] = {}
        # A killed process can leave half of a last line. The lines before it are still good.
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError), path.open("rb") as lines:
            self.battery_id = json.loads(next(lines, b""))["battery"]
            for entry in map(json.loads, lines):
                self.answers[entry["id"]] = answer_from_json(entry)
                self.run = entry.get("run", self.run)

    def start(self, battery_id: str, answers: Mapping[int, Answer]) -> None:
        """Replace the file with one that has only this battery and these answers."""
        self.battery_id, self.answers, self.run = battery_id, dict(answers), {}
        entries: list[dict[str, Any]] = [{"battery": battery_id}]
        entries += [{"id": question_id, **answer_as_json(answer)} for question_id, answer in answers.items()]
        draft = self._path.with_suffix(".draft")
        # The file is private, because whoever reads a battery's id can answer it.
        draft.touch(mode=0o600)
        draft.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="ascii")
        draft.replace(self._path)

    def record_answer(self, question_id: int, answer: Answer, run: dict[str, Any]) -> None:
        """Append an answer, and the run's description if that has changed.

        The description is saved because a run that resumes with nothing left to ask cannot learn again
        which parameters the server accepted.
        """
        entry: dict[str, Any] = {"id": question_id, **answer_as_json(answer)}
        if run != self.run:
            entry["run"] = run
        with self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(entry) + "\n")
        self.answers[question_id] = answer
        self.run = run

    def discard(self) -> None:
        """Delete the file and forget what it held."""
        self._path.unlink(missing_ok=True)
        self.battery_id, self.answers, self.run = "", {}, {}


@contextmanager
def open_journal(home: Path, identity: object) -> Iterator[Journal]:
    """Lock and yield an unfinished journal with this identity that no process holds, or else a new one."""
    folder = home / "runs"
    folder.mkdir(mode=0o700, exist_ok=True)
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:32]
    unfinished_paths = sorted(folder.glob(f"{digest}-*.jsonl"))
    new_path = folder / f"{digest}-{secrets.token_hex(8)}.jsonl"
    for path in [*unfinished_paths, new_path]:
        lock_path = path.with_suffix(".lock")
        lock = FileLock(lock_path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            continue
        try:
            yield Journal(path)
        finally:
            is_finished = not path.exists()
            lock.release()
            if is_finished:
                with suppress(OSError):
                    lock_path.unlink()
        return
