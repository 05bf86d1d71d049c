"""Where batteries and interviews come from, and where their answers go."""

from collections.abc import Mapping
from typing import Any, Protocol
from urllib.parse import quote

import httpx

from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Refusal
from mindpixel.machines import transport
from mindpixel.machines.answerer import Answer, Notify

Document = Mapping[str, Any]

API = "/api/v1"
TIMEOUT = 60
BATTERY_FIELDS = {"id", "size", "expires_at", "items"}
RESULT_FIELDS = {"id", "url", "size", "score", "interval"}
INTERVIEW_FIELDS = {"id", "url", "size", "prompt", "answers", "profile"}


class Site(Protocol):
    """Each method gives the API's document, or raises a Refusal with the API's code."""

    @property
    def identity(self) -> object:
        """Which site this is and who we are on it, as JSON. Only its hash is stored."""

    def draw(self, request: BatteryRequest) -> Document: ...

    def battery(self, battery_id: str) -> Document: ...

    def grade(self, battery_id: str, answers: Mapping[int, Answer], run: dict[str, Any]) -> Document: ...

    def retrial(self, battery_id: str) -> Document: ...

    def start_interview(self, request: Mapping[str, Any]) -> Document: ...

    def interview(self, interview_id: str) -> Document: ...

    def answer_interview(self, interview_id: str, position: int, answer: str) -> Document: ...


class RemoteSite:
    def __init__(self, address: str, *, key: str, notify: Notify) -> None:
        url = transport.parse_url(address, option="--site")
        if url.userinfo or url.query:
            raise Refusal("--site takes no password or query. Put the machine's key in MINDPIXEL_KEY.")
        self._server = transport.Server(url, key=key, timeout=TIMEOUT, busy=_busy, notify=notify)
        self._api = self._server.name + url.raw_path.decode().rstrip("/?").removesuffix(API) + API
        self.identity = [self._api, key]

    def close(self) -> None:
        self._server.close()

    def draw(self, request: BatteryRequest) -> Document:
        return self._call("POST", ["batteries"], BATTERY_FIELDS, request.as_json())

    def battery(self, battery_id: str) -> Document:
        return self._call("GET", ["batteries", battery_id], BATTERY_FIELDS)

    def grade(self, battery_id: str, answers: Mapping[int, Answer], run: dict[str, Any]) -> Document:
        body = {"answers": [{"id": item, "answer": answers[item]} for item in sorted(answers)], "run": run}
        return self._call("POST", ["batteries", battery_id, "answers"], RESULT_FIELDS, body)

    def retrial(self, battery_id: str) -> Document:
        return self._call("POST", ["batteries", battery_id, "retrials"], BATTERY_FIELDS, {})

    def start_interview(self, request: Mapping[str, Any]) -> Document:
        return self._call("POST", ["interviews"], INTERVIEW_FIELDS, dict(request))

    def interview(self, interview_id: str) -> Document:
        return self._call("GET", ["interviews", interview_id], INTERVIEW_FIELDS)

    def answer_interview(self, interview_id: str, position: int, answer: str) -> Document:
        body = {"position": position, "answer": answer}
        return self._call("POST", ["interviews", interview_id, "answers"], INTERVIEW_FIELDS, body)

    def _call(self, method: str, path: list[str], fields: set[str], body: object = None) -> Document:
        url = httpx.URL("/".join([self._api, *(quote(part, safe="") for part in path)]))
        response = self._server.request(method, url, body)
        document = transport.json_object(response)
        if response.is_success and fields <= document.keys():
            return document
        raise self._refusal(response, document)

    def _refusal(self, response: httpx.Response, problem: Document) -> Refusal:
        wait = transport.when_to_return(response)
        if {"detail", "code"} <= problem.keys():
            detail = self._server.quote(problem["detail"])
            hint = " The key is read from MINDPIXEL_KEY." if response.status_code == 401 else ""
            return Refusal(detail + hint + wait, code=str(problem["code"]), battery=problem.get("battery"))
        answered = f"{self._server.name} answered {response.status_code}"
        if response.is_server_error or _busy(response):
            return Refusal(f"{answered}.{wait or ' Try again later.'}")
        if response.is_redirect:
            return Refusal(f"{answered}, a redirect. Give --site the final address, perhaps with https://.")
        return Refusal(f"{answered}, but not as a Mindpixel site would. Check --site.")


def _busy(response: httpx.Response) -> bool:
    if response.status_code == 429:
        return transport.json_object(response).get("code") != "quota_exceeded"
    return response.status_code in (502, 503, 504)
