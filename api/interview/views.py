"""The endpoints through which a machine takes an interview."""

from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from api import parsing
from api.authentication import get_taker
from api.mist.requests import OPTIONAL, RunSerializer
from api.schema import describe_responses, schema_of
from mindpixel.core.text import MAX_ANSWER_LENGTH
from mindpixel.interview.actions import taking
from mindpixel.interview.models import Form, Interview
from mindpixel.interview.queries import documents
from mindpixel.interview.queries.interviews import get_interview_by_key
from mindpixel.people.actions import rate_limits
from mindpixel.people.rules.addresses import site_url

INTERVIEW_SCHEMA = schema_of(documents.InterviewDocument)


class InterviewRequestSerializer(RunSerializer):
    form = serializers.ChoiceField(Form.values, **OPTIONAL, help_text="5 prompts or 25. Default short.")
    offer = serializers.BooleanField(**OPTIONAL, help_text="Let people judge it, blind. Default false.")


class TextField(serializers.CharField):
    """A field that accepts any string, and refuses a number rather than converting it.

    Characters that a database cannot store are dropped later, when the answer is cleaned.
    """

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, str):
            return data
        if data is None or data is serializers.empty:
            return super().run_validation(data)
        self.fail("invalid")


class AnswerRequestSerializer(serializers.Serializer):
    position = serializers.IntegerField(min_value=1)
    answer = TextField(
        allow_null=True, allow_blank=True, help_text=f"At most {MAX_ANSWER_LENGTH:,} characters. Null skips."
    )


@extend_schema(
    operation_id="start_interview",
    request=InterviewRequestSerializer,
    responses=describe_responses(201, INTERVIEW_SCHEMA, 403, 413, 429),
    examples=[
        OpenApiExample("A short one", {"form": "short", "run": {"model": "my-bot"}}, request_only=True)
    ],
)
@api_view(["POST"])
def interviews(request: Request) -> Response:
    """Start an interview, and get its first prompt."""
    fields = parsing.parse_body(request, InterviewRequestSerializer)
    rate_limits.spend(request, rate_limits.INTERVIEWS, request.auth or request.user)
    return _respond_with_document(request, taking.start_interview(**get_taker(request), **fields), status=201)


@extend_schema(
    methods=["GET"], operation_id="get_interview", responses=describe_responses(200, INTERVIEW_SCHEMA, 429)
)
@extend_schema(
    methods=["DELETE"], operation_id="delete_interview", responses=describe_responses(204, None, 403)
)
@api_view(["GET", "DELETE"])
def interview(request: Request, id: str) -> Response:
    """The answers so far and the next prompt, or the profile once it is finished. DELETE erases it."""
    interview = get_interview_by_key(id)
    if request.method == "DELETE":
        taking.delete_interview(interview=interview, key=id)
        return Response(status=204)
    with rate_limits.metered(request, request.auth or request.user):
        taking.resume_interview(interview=interview, key=id)
        return _respond_with_document(request, interview)


@extend_schema(
    operation_id="answer_interview",
    request=AnswerRequestSerializer,
    responses=describe_responses(200, INTERVIEW_SCHEMA, 403, 409, 413, 429),
)
@api_view(["POST"])
def answers(request: Request, id: str) -> Response:
    """Answer the current prompt, and get the next. Later prompts depend on earlier answers."""
    interview = get_interview_by_key(id)
    fields = parsing.parse_body(request, AnswerRequestSerializer)
    with rate_limits.metered(request, request.auth or request.user):
        taking.answer_prompt(
            interview=interview, key=id, position=fields["position"], text=fields.get("answer")
        )
        return _respond_with_document(request, interview)


def _respond_with_document(request: Request, interview: Interview, status: int = 200) -> Response:
    return Response(documents.interview_document(interview, site=site_url(request)), status=status)
