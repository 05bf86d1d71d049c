"""Reading requests: bounded JSON, and no field that we do not know."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from django.conf import settings
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from mindpixel.core.errors import Refusal, TooLarge

MAX_DEPTH = 20


class AlwaysJSON(DefaultContentNegotiation):
    """There is one format, so a client's Accept header is no reason to refuse it."""

    def select_renderer(self, request: Request, renderers: Iterable[Any], format_suffix: Any = None) -> Any:
        first = next(iter(renderers))
        return first, first.media_type


def body(request: Request, shape: type[Serializer]) -> dict[str, Any]:
    """The validated fields. The body is read as JSON whatever its label, since `curl -d` mislabels it."""
    raw = _read(request)
    try:
        data = json.loads(raw, parse_constant=_not_json) if raw.strip() else {}
    except RecursionError:
        _too_deep()
    except ValueError as error:
        raise Refusal(f"The body is not valid JSON: {error}.", code="malformed_json") from None
    if not isinstance(data, dict):
        raise Refusal("The body must be a JSON object, such as {}.")
    _check_depth(data)
    return _validated(data, shape)


def query(request: Request, shape: type[Serializer]) -> dict[str, Any]:
    return _validated(request.query_params.dict(), shape)


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := sorted(set(given).difference(known)):
        raise Refusal(
            f"Unknown field {unknown[0][:50]!r}. The fields are: {', '.join(known) or 'none'}.",
            code="unknown_field",
        )


def _validated(data: Mapping[str, Any], shape: type[Serializer]) -> dict[str, Any]:
    serializer = shape(data=data)
    refuse_unknown(data, serializer.fields)
    serializer.is_valid(raise_exception=True)
    return {name: value for name, value in serializer.validated_data.items() if value is not None}


def _read(request: Request) -> bytes:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # Django takes a body without a length for an empty one. `serve` adds the length; other servers do not.
    chunked = "chunked" in request.headers.get("Transfer-Encoding", "").lower()
    raw: bytes = (request.META["wsgi.input"] if chunked else request._request).read(limit + 1)
    if len(raw) > limit:
        raise TooLarge(f"A request body has at most {limit:,} bytes. Send shorter answers.")
    return raw


def _check_depth(data: Any) -> None:
    level = [data]
    for _ in range(MAX_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return
    _too_deep()


def _too_deep() -> NoReturn:
    raise Refusal(f"The body nests more than {MAX_DEPTH} levels deep.", code="too_deep") from None


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON number")
