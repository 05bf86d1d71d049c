"""The local corpus behind the interface of a site. Import this once the site is open."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

from mindpixel.cli.common import say
from mindpixel.core import environment
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.corpus.actions.import_questions import load_starter
from mindpixel.db import locks
from mindpixel.interview.actions import taking
from mindpixel.interview.queries.documents import interview_document
from mindpixel.interview.queries.interviews import get_interview_by_key
from mindpixel.machines import credentials
from mindpixel.machines.answerer import Answer
from mindpixel.machines.site import Document
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.queries import batteries, documents
from mindpixel.mist.queries import machines as machines_queries

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


class LocalSite:
    def __init__(self) -> None:
        key = environment.key(credentials.SITE_KEY)
        self._machine = machines_queries.get_machine_by_key(key) if key else None
        self.identity = ["local", self._machine.pk if self._machine else None]
        self._address = settings.SITE_URL or [*locks.running_server_addresses(), DEFAULT_ADDRESS][0]

    def draw(self, request: BatteryRequest) -> Document:
        if added := load_starter():
            say(f"Loaded {added:,} starter questions.")
        return documents.battery_document(drawing.draw_battery(request, machine=self._machine))

    def battery(self, battery_id: str) -> Document:
        return documents.resumed_document(batteries.get_battery(battery_id), site=self._address)

    def grade(self, battery_id: str, answers: Mapping[int, Answer], run: dict[str, Any]) -> Document:
        result = grading.grade_battery(
            battery=batteries.get_battery(battery_id),
            answers=list(answers.items()),
            run=run,
            machine=self._machine,
        )
        return documents.result_document(result, site=self._address)

    def retrial(self, battery_id: str) -> Document:
        return documents.battery_document(drawing.draw_retrial(battery=batteries.get_battery(battery_id)))

    def start_interview(self, request: Mapping[str, Any]) -> Document:
        return interview_document(
            taking.start_interview(machine=self._machine, **request), site=self._address
        )

    def interview(self, interview_id: str) -> Document:
        taking.resume_interview(found := get_interview_by_key(interview_id))
        return interview_document(found, site=self._address)

    def answer_interview(self, interview_id: str, position: int, answer: str) -> Document:
        taking.answer_prompt(interview=get_interview_by_key(interview_id), position=position, text=answer)
        return self.interview(interview_id)
