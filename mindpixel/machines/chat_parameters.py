"""The parameters of a chat request, and how they change when a server refuses one."""

import re
from dataclasses import dataclass, replace
from typing import Any

import httpx

# OpenAI, vLLM and Ollama allow at most 20 top tokens. Some other servers allow only 5.
TOP_LOGPROBS, FEWER_TOP_LOGPROBS = 20, 5

_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|deprecated|not allowed|not permitted|only [\d.]+ is allowed"
)
_OUT_OF_RANGE = re.compile(r"range|less than|greater than|at most|between|<=")
_NAMES_ANOTHER_CAUSE = re.compile(r"temperature|tokens|api.?key")


@dataclass(frozen=True)
class ChatParameters:
    """What a request has besides the model and the messages. A value of None is not sent."""

    temperature: float | None
    max_tokens: int
    top_logprobs: int | None
    # We start with max_tokens, because OpenAI refuses it with an error that we can act on, while
    # Ollama silently ignores max_completion_tokens.
    max_tokens_name: str = "max_tokens"

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {self.max_tokens_name: self.max_tokens}
        if self.temperature is not None:
            fields["temperature"] = self.temperature
        if self.top_logprobs:
            fields |= {"logprobs": True, "top_logprobs": self.top_logprobs}
        return fields

    def adjust(self, refusal: httpx.Response, *, have_worked: bool) -> "ChatParameters | None":
        """Return the parameters to try after this error, or None if no change would help.

        Log-probabilities are optional, so they are also dropped after an error that names no cause, unless
        these parameters have worked before.
        """
        complaint, status = refusal.text.lower(), refusal.status_code
        is_bad_request = status in (400, 422)
        if is_bad_request and self.max_tokens_name == "max_tokens" and "max_completion_tokens" in complaint:
            return replace(self, max_tokens_name="max_completion_tokens")
        if self.top_logprobs and mentions_logprobs(refusal):
            wants_fewer = self.top_logprobs > FEWER_TOP_LOGPROBS and _OUT_OF_RANGE.search(complaint)
            return replace(self, top_logprobs=FEWER_TOP_LOGPROBS if wants_fewer else None)
        refuses_temperature = "temperature" in complaint and _UNSUPPORTED.search(complaint)
        if is_bad_request and self.temperature is not None and refuses_temperature:
            return replace(self, temperature=None)
        is_unexplained = status in (400, 403, 422, 500, 501) and not _NAMES_ANOTHER_CAUSE.search(complaint)
        if self.top_logprobs and is_unexplained and not have_worked:
            return replace(self, top_logprobs=None)
        return None


def mentions_logprobs(refusal: httpx.Response) -> bool:
    """Return whether the error is about log-probabilities. Its status may be anything from 400 to 502."""
    return refusal.is_error and bool(re.search(r"log.?prob", refusal.text, re.IGNORECASE))
