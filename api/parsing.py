"""Reading and validating requests. A body's size and depth are limited, and unknown fields are refused."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from django.conf import settings
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from mindpixel.core.errors import Refusal, TooLarge

MAX_DEPTH = 20
MAX_NAME_LENGTH_SHOWN = 50


class AlwaysJSONNegotiation(DefaultContentNegotiation):
    """Answers in JSON whatever the Accept header says, because the API has no other format."""

    def select_renderer(self, request: Request, renderers: Iterable[Any], format_suffix: Any = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def parse_body(request: Request, serializer_class: type[Serializer]) -> dict[str, Any]:
    """Return the validated fields of the request's body, without those that are null.

    The body is read as JSON whatever its Content-Type, because `curl -d` labels it as a form.
    """
    raw = _read_body(request)
    try:
        data = json.loads(raw, parse_constant=_reject_constant) if raw.strip() else {}
    except RecursionError:
        _refuse_too_deep()
    except ValueError as error:
        raise Refusal(f"The body is not valid JSON: {error}.", code="malformed_json") from None
    if not isinstance(data, dict):
        raise Refusal("The body must be a JSON object, such as {}.")
    _check_depth(data)
    return _validate(data, serializer_class)


def parse_query(request: Request, serializer_class: type[Serializer]) -> dict[str, Any]:
    """Return the validated parameters of the request's query string."""
    return _validate(request.query_params.dict(), serializer_class)


def refuse_unknown_fields(names: Iterable[str], known_names: Iterable[str]) -> None:
    """Raise a refusal that lists the known fields, if any of the names is not among them."""
    if unknown := sorted(set(names).difference(known_names)):
        name = unknown[0][:MAX_NAME_LENGTH_SHOWN]
        raise Refusal(
            f"Unknown field {name!r}. The fields are: {', '.join(known_names) or 'none'}.",
            code="unknown_field",
        )


def _validate(data: Mapping[str, Any], serializer_class: type[Serializer]) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    refuse_unknown_fields(data, serializer.fields)
    serializer.is_valid(raise_exception=True)
    return {name: value for name, value in serializer.validated_data.items() if value is not None}


def _read_body(request: Request) -> bytes:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # Django takes a body without a length for an empty one. `serve` adds the length; other servers do not.
    chunked = "chunked" in request.headers.get("Transfer-Encoding", "").lower()
    stream = request.META["wsgi.input"] if chunked else request._request
    raw: bytes = stream.read(limit + 1)
    if len(raw) > limit:
        raise TooLarge(f"A request body has at most {limit:,} bytes. Send shorter answers.")
    return raw


def _check_depth(data: Any) -> None:
    """Refuse data whose objects and lists are nested more than `MAX_DEPTH` levels deep."""
    level = [data]
    for _ in range(MAX_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return
    _refuse_too_deep()


def _refuse_too_deep() -> NoReturn:
    raise Refusal(f"The body nests more than {MAX_DEPTH} levels deep.", code="too_deep") from None


def _reject_constant(constant: str) -> NoReturn:
    """Reject NaN and Infinity, which Python's parser accepts although JSON does not have them."""
    raise ValueError(f"{constant} is not a JSON number")
