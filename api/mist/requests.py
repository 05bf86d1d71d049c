"""The serializers that check the bodies of requests about batteries."""

import json
import re
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.parsing import refuse_unknown_fields
from mindpixel.core.batteries import MAX_WHOLE_SIZE
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Refusal
from mindpixel.machines.base import Answer, answer_from_json

MAX_RUN_BYTES = 4096
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}

_FIELD_CLASSES: dict[type, type[serializers.Field]] = {
    int: serializers.IntegerField,
    str: serializers.CharField,
    bool: serializers.BooleanField,
}
# A NUL character in JSON text, which PostgreSQL cannot store. An escaped backslash before "u0000" is not one.
_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


class BatteryRequestSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        """Build a serializer field for each field of `BatteryRequest`."""
        fields = {}
        for name, option in BatteryRequest.options().items():
            has_choices = "choices" in option.limits
            field_class = serializers.ChoiceField if has_choices else _FIELD_CLASSES[option.type]
            fields[name] = field_class(**OPTIONAL, **option.limits, help_text=option.help)
        return fields


@extend_schema_field(
    {
        "type": "array",
        "maxItems": MAX_WHOLE_SIZE,
        "items": {
            "type": "object",
            "required": ["id", "answer"],
            "additionalProperties": False,
            "properties": {
                "id": {"type": "integer", "minimum": 1},
                "answer": {"anyOf": [{"type": "string", "nullable": True}, {"type": "boolean"}]},
                "probability": {
                    "type": "number",
                    "minimum": 0,
                    "maximum": 1,
                    "nullable": True,
                    "description": "The probability that the right answer is yes.",
                },
            },
        },
    }
)
class AnswersField(serializers.Field):
    """A list of answers, read as (item id, answer) pairs.

    It makes its own checks, because DRF's fields would turn 1 into true, and a missing answer into no.
    """

    def to_internal_value(self, data: Any) -> list[tuple[int, Answer]]:
        if not isinstance(data, list) or len(data) > MAX_WHOLE_SIZE:
            raise serializers.ValidationError(f"Send a list of at most {MAX_WHOLE_SIZE:,} answers.")
        answers = []
        for number, entry in enumerate(data, 1):
            if isinstance(entry, dict):
                refuse_unknown_fields(entry, ("id", "answer", "probability"))
            if not (isinstance(entry, dict) and type(entry.get("id")) is int and "answer" in entry):
                raise serializers.ValidationError(
                    f'Entry {number} must look like {{"id": 1, "answer": "yes"}}.'
                )
            try:
                answers.append((entry["id"], answer_from_json(entry)))
            except Refusal as refusal:
                raise serializers.ValidationError(f"Entry {number}: {refusal.detail}") from None
        return answers


class RunSerializer(serializers.Serializer):
    run = serializers.DictField(
        **OPTIONAL, help_text="Your own account of the run, at most 4 KB. It is public."
    )

    def validate_run(self, run: dict[str, Any] | None) -> dict[str, Any] | None:
        """Refuse a run that is too large, or that the database could not store as JSON."""
        try:
            text = json.dumps(run, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
            size = len(text.encode())
        except ValueError:
            raise serializers.ValidationError(
                "It holds an infinite number or half a surrogate pair."
            ) from None
        if size > MAX_RUN_BYTES:
            raise serializers.ValidationError(
                f"It has {size:,} bytes as JSON, and at most {MAX_RUN_BYTES:,} fit."
            )
        if _ESCAPED_NUL.search(text):
            raise serializers.ValidationError("It holds a NUL character. Take it out.")
        return run


class AnswersRequestSerializer(RunSerializer):
    answers = AnswersField()
