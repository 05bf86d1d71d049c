"""What the OpenAPI document needs beyond the serializers."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import resolve_type_hint
from rest_framework import serializers

MEDIA_TYPE = "application/problem+json"


class ProblemSerializer(serializers.Serializer):
    """An RFC 9457 problem document."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable; match on this.")
    detail = serializers.CharField(help_text="What to change.")
    max_size = serializers.IntegerField(required=False, help_text="With pool_too_small.")
    battery = serializers.CharField(required=False, help_text="With battery_open: the one to answer.")
    retry_after = serializers.IntegerField(required=False, help_text="Seconds, with 429 and 503.")


def replies(status: int, shape: Any, *problems: int) -> dict[Any, Any]:
    """An operation's replies: its own, its refusals, and those that any request can meet."""
    return {
        status: shape,
        **{(code, MEDIA_TYPE): ProblemSerializer for code in sorted({400, 401, 404, 503, *problems})},
    }


def without_trailing_slashes(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Every route is served with and without one, and documented once."""
    return [endpoint for endpoint in endpoints if not endpoint[0].endswith("/")]


class Generator(SchemaGenerator):
    """Builds the document, and corrects the enums that drf-spectacular makes from type hints."""

    def get_schema(self, request: Any = None, public: bool = False) -> dict[str, Any]:
        document: dict[str, Any] = super().get_schema(request, public)
        _add_null_to_enums(document)
        return document


def _add_null_to_enums(node: Any) -> None:
    """In OpenAPI 3.0, `nullable` does not allow null in an enum unless the enum also lists it."""
    if isinstance(node, dict):
        if node.get("nullable") is True and "enum" in node and None not in node["enum"]:
            node["enum"] = [*node["enum"], None]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            _add_null_to_enums(child)


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "api.authentication.KeyOrSession"
    name = "machineKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def typed(shape: type) -> Any:
    """The schema of a TypedDict."""
    return resolve_type_hint(shape)
