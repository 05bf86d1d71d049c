"""What a chat endpoint's error means. Each provider reports the same few things in its own way."""

import re
from typing import Any

import httpx

from mindpixel.machines import transport

_FILTER_ERROR = re.compile(
    # Azure, and the gateways that copy it.
    r"content_filter\b|ResponsibleAIPolicyViolation|content management policy|content_?policy_?violation"
    # OpenAI, OpenRouter and Gemini.
    r"|flagged as potentially violating|input was flagged|PROHIBITED_CONTENT"
    # Alibaba and DeepSeek.
    r"|data_?inspection_?failed|Content Exists Risk",
    re.IGNORECASE,
)
_TOKEN_CAP_ERROR = re.compile(r"could not finish the message because max_\w*tokens", re.IGNORECASE)


def unwrap_error(response: httpx.Response) -> httpx.Response:
    """Return an error that came inside a 200 as a response with the error's own status.

    OpenRouter sends its 200 before the model starts. A later error is in the body, or in the first choice.
    """
    if not response.is_success:
        return response
    body = _read_body(response)
    match body:
        case {"error": {"code": code} as error} | {"choices": [{"error": {"code": code} as error}, *_]}:
            status = "500" if code == "server_error" else str(code)
            if re.fullmatch(r"[45]\d\d", status):
                headers = {"Retry-After": str(transport.read_retry_after(response) or 0)}
                return httpx.Response(int(status), json={"error": error}, headers=headers)
    return response


def read_message(response: httpx.Response) -> str:
    """Return the server's own words for its error, or an empty string."""
    error = _read_error(response)
    message = str(error.get("message") or "")
    match error:
        case {"metadata": {"raw": provider_error}} if provider_error:
            # OpenRouter's own message is then only "Provider returned error".
            return f"{message}: {provider_error}"
    return message


def is_busy(response: httpx.Response) -> bool:
    """Return whether the same request may succeed after a wait."""
    if response.is_success or is_filtered(response) or is_token_cap(response):
        return False
    if response.status_code == 429:
        # OpenAI gives the same status when the credit has run out, and waiting does not help with that.
        error = _read_error(response)
        return "insufficient_quota" not in (error.get("type"), error.get("code"))
    return response.status_code in (408, 409) or (response.is_server_error and response.status_code != 501)


def is_filtered(response: httpx.Response) -> bool:
    """Return whether the error says that the provider's content filter blocked the prompt or the reply."""
    match error := _read_error(response):
        case {"metadata": {"flagged_input": _} | {"error_type": "content_policy_violation"}}:
            return True
    return bool(_FILTER_ERROR.search(f"{error.get('code')} {error.get('type')} {read_message(response)}"))


def is_token_cap(response: httpx.Response) -> bool:
    """Return whether the error says that the model used up its tokens, as OpenAI's reasoning models can."""
    return bool(_TOKEN_CAP_ERROR.search(read_message(response)))


def _read_error(response: httpx.Response) -> dict[str, Any]:
    """Return the error's fields. Servers nest the error, flatten it, or give only a sentence."""
    body = _read_body(response)
    error = body.get("error") or body.get("detail") or body
    return error if isinstance(error, dict) else {"message": error}


def _read_body(response: httpx.Response) -> dict[str, Any]:
    """Return the response's JSON object. Gemini puts that of an error in a list."""
    match transport.read_json(response):
        case (dict() as body) | [dict() as body, *_]:
            return body
    return {}
