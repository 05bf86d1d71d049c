"""A client for OpenAI's chat protocol, as OpenAI, Ollama, vLLM and llama.cpp each speak it."""

import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import httpx

from mindpixel.core.answers import without_thinking
from mindpixel.core.errors import Refusal
from mindpixel.machines import transport
from mindpixel.machines.base import Notify

COMPLETIONS_PATH = "/chat/completions"
# The values of `finish_reason` which mean that the model did not reach the end of its reply.
CUT_OFF_REASONS = ("length", "abort", "error", "content_filter")

_UNSUPPORTED = re.compile(r"unsupported|not support|n't support|deprecated|not allowed|not permitted", re.I)


class KeyRefused(Refusal):
    """The server wants another key. The caller adds where to set it."""


class WrongEndpoint(Refusal):
    """The address or the model's name is probably wrong. The caller adds where to set them."""


class Busy(Refusal):
    """The server is still busy after the retries, and has not said for how long."""


class Completion(NamedTuple):
    """A model's reply."""

    # The text has no thinking in it, wherever the server put that.
    text: str
    # One of CUT_OFF_REASONS, or None if the reply is whole.
    cut_off_reason: str | None


class ChatEndpoint:
    """One model on one server. Threads may share it.

    Servers differ in their path and in the parameters that they accept, so it learns both from their errors.
    """

    def __init__(
        self,
        base_url: str,
        *,
        model: str,
        key: str,
        temperature: float,
        max_tokens: int,
        timeout: float,
        notify: Notify,
    ) -> None:
        url = transport.parse_url(base_url, option="--base-url")
        self.model = model
        self.max_tokens = max_tokens
        # We start with max_tokens, because OpenAI refuses it with an error that we can act on, while
        # Ollama silently ignores max_completion_tokens.
        self.parameters: dict[str, Any] = {"temperature": temperature, "max_tokens": max_tokens}
        self._urls = _list_candidate_urls(url)
        self.identity = [str(self._urls[0].copy_with(userinfo=b"")), model, temperature]
        self.client = transport.HttpClient(url, key=key, timeout=timeout, is_busy=_is_busy, notify=notify)
        self._notify = notify
        self._parameters_lock = threading.Lock()

    def close(self) -> None:
        self.client.close()

    def complete(
        self, messages: Sequence[Mapping[str, str]], *, stop: threading.Event | None = None
    ) -> Completion:
        """Send the messages and return the model's reply. Setting `stop` ends any retries."""
        while True:
            parameters = self.parameters
            response = self._post({"model": self.model, "messages": list(messages), **parameters}, stop)
            if response.is_success:
                return self._read_completion(response)
            is_bad_request = response.status_code in (400, 422)
            if not (is_bad_request and self._adjust_parameters(parameters, response.text)):
                raise self._build_refusal(response)

    def _post(self, body: object, stop: threading.Event | None) -> httpx.Response:
        """Try each candidate URL until one exists, and remember the one that succeeds."""
        not_found = []
        for url in self._urls:
            response = self.client.request("POST", url, body, stop=stop)
            if response.is_success:
                self._urls = [url]
            if response.status_code not in (404, 405):
                return response
            not_found.append(response)
        # An unknown model is a 404 too, and its message is the useful one.
        return max(not_found, key=lambda response: self.model in response.text)

    def _adjust_parameters(self, sent: dict[str, Any], complaint: str) -> bool:
        """Change the parameter that the server complains of. Return whether there is anything new to try."""
        with self._parameters_lock:
            if self.parameters is not sent:
                # Another thread has already changed them.
                return True
            parameters = dict(sent)
            refuses_temperature = "temperature" in complaint.lower() and _UNSUPPORTED.search(complaint)
            if "max_tokens" in sent and "max_completion_tokens" in complaint:
                parameters["max_completion_tokens"] = parameters.pop("max_tokens")
            elif "temperature" in sent and refuses_temperature:
                del parameters["temperature"]
                self._notify("The model refuses this temperature, so it runs at its own default.")
            else:
                return False
            self.parameters = parameters
            return True

    def _read_completion(self, response: httpx.Response) -> Completion:
        try:
            choice = transport.read_json_object(response)["choices"][0]
            content = choice["message"].get("content") or choice["message"].get("refusal") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part.get("type") == "text")
            text = without_thinking(self.client.hide_secrets(content))
        except (LookupError, TypeError, AttributeError):
            raise self._build_refusal(response) from None
        reason = choice.get("finish_reason")
        return Completion(text, reason if reason in CUT_OFF_REASONS else None)

    def _build_refusal(self, response: httpx.Response) -> Refusal:
        status = response.status_code
        if status == 401:
            # The server's own message is left out, as OpenAI's repeats a part of the key.
            return KeyRefused(f"{self.client.origin} answered 401.")
        outcome = "without a chat reply" if response.is_success else str(status)
        message = self.client.make_safe_to_show(_read_error(response).get("message") or "").rstrip(".")
        if message:
            outcome += f": {message}"
        detail = f"{self.client.origin} answered {outcome}."
        if _is_busy(response):
            advice = transport.format_retry_advice(response)
            return Refusal(detail + advice) if advice else Busy(detail)
        return WrongEndpoint(detail) if status in (404, 405) or status < 400 else Refusal(detail)


def _list_candidate_urls(base_url: httpx.URL) -> list[httpx.URL]:
    """Return the URLs at which the server may serve completions, the most likely first."""
    path = base_url.path.rstrip("/")
    if path.endswith(COMPLETIONS_PATH):
        return [base_url.copy_with(path=path)]
    has_version = re.search(r"/v\d", path)
    prefixes = [path] if has_version else [f"{path}/v1", path]
    return [base_url.copy_with(path=prefix + COMPLETIONS_PATH) for prefix in prefixes]


def _read_error(response: httpx.Response) -> dict[str, Any]:
    """Return the error's fields. Servers nest the error, flatten it, or give only a sentence."""
    body = transport.read_json_object(response)
    error = body.get("error") or body.get("detail") or body
    return error if isinstance(error, dict) else {"message": error}


def _is_busy(response: httpx.Response) -> bool:
    """Return whether the same request may succeed after a wait."""
    if response.status_code == 429:
        # OpenAI gives the same status when the credit has run out, and waiting does not help with that.
        error = _read_error(response)
        return "insufficient_quota" not in (error.get("type"), error.get("code"))
    return response.status_code in (408, 409) or (response.is_server_error and response.status_code != 501)
