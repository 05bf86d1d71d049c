"""What the OpenAPI document needs beyond the serializers."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import resolve_type_hint
from rest_framework import serializers

PROBLEM_MEDIA_TYPE = "application/problem+json"
# Any request can be refused with one of these.
COMMON_PROBLEM_STATUSES = (400, 401, 404, 503)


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


def describe_responses(status: int, schema: Any, *problem_statuses: int) -> dict[Any, Any]:
    """Return the `responses` of an operation for `extend_schema`: its success, and all of its refusals."""
    responses: dict[Any, Any] = {status: schema}
    for problem_status in sorted({*COMMON_PROBLEM_STATUSES, *problem_statuses}):
        responses[problem_status, PROBLEM_MEDIA_TYPE] = ProblemSerializer
    return responses


def without_trailing_slashes(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Drop the endpoints that end in a slash. Each route is served in both forms, but documented once."""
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


class MachineKeyScheme(OpenApiAuthenticationExtension):
    """Describes a machine's API key as a bearer token. Defining the class registers it."""

    target_class = "api.authentication.KeyOrSessionAuthentication"
    name = "machineKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def schema_of(typed_dict: type) -> Any:
    """Return the OpenAPI schema of a TypedDict."""
    return resolve_type_hint(typed_dict)
