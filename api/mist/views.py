"""The API's views of batteries and results. Each view's docstring is published in the OpenAPI document."""

from functools import partial
from typing import TypedDict

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api import parsing
from api.authentication import get_taker
from api.mist.requests import AnswersRequestSerializer, BatteryRequestSerializer
from api.schema import describe_responses, schema_of
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.queries import documents
from mindpixel.mist.queries.batteries import get_battery
from mindpixel.mist.queries.results import get_result
from mindpixel.mist.rules.scores import compare_results
from mindpixel.people.actions import rate_limits
from mindpixel.people.rules.addresses import site_url

BATTERY_SCHEMA = schema_of(documents.BatteryDocument)
RESULT_SCHEMA = schema_of(documents.ResultDocument)


class ComparisonDocument(TypedDict):
    only_first: int
    only_second: int
    p_value: float


@extend_schema(
    operation_id="draw_battery",
    request=BatteryRequestSerializer,
    responses=describe_responses(201, BATTERY_SCHEMA, 403, 404, 409, 413, 429),
    examples=[OpenApiExample("Two questions", {"size": 2}, request_only=True)],
)
@api_view(["POST"])
def batteries(request: Request) -> Response:
    """Draw a battery in random order. Half of its answers are yes, unless it is a whole release."""
    battery_request = BatteryRequest(**parsing.parse_body(request, BatteryRequestSerializer))
    size_is_unknown = battery_request.same_as or battery_request.whole
    size = partial(drawing.count_items, battery_request) if size_is_unknown else battery_request.size
    rate_limits.spend_on_battery(request, request.auth or request.user, size)
    battery = drawing.draw_battery(battery_request, **get_taker(request))
    return Response(documents.battery_document(battery), status=201)


@extend_schema(operation_id="get_battery", responses=describe_responses(200, BATTERY_SCHEMA, 404, 410, 429))
@api_view(["GET"])
def battery(request: Request, id: str) -> Response:
    """The same battery again, to resume; with its result once it is graded."""
    battery = get_battery(id)
    with rate_limits.metered_if_large(request, request.auth or request.user, battery.size):
        return Response(documents.battery_document_with_result(battery, site=site_url(request)))


@extend_schema(
    operation_id="answer_battery",
    request=AnswersRequestSerializer,
    responses=describe_responses(200, RESULT_SCHEMA, 403, 404, 409, 410, 413, 429),
    examples=[
        OpenApiExample(
            "Two answers",
            {"answers": [{"id": 1, "answer": "yes"}, {"id": 2, "answer": "no"}]},
            request_only=True,
        )
    ],
)
@api_view(["POST"])
def answers(request: Request, id: str) -> Response:
    """Answer every item and get the result. A battery is graded once."""
    caller = request.auth or request.user
    rate_limits.spend(request, rate_limits.GRADINGS, caller)
    battery = get_battery(id)
    with rate_limits.metered(request, caller):
        fields = parsing.parse_body(request, AnswersRequestSerializer)
        result = grading.grade_battery(battery=battery, machine=get_taker(request)["machine"], **fields)
        return Response(documents.result_document(result, site=site_url(request)))


@extend_schema(
    operation_id="draw_retrial",
    request=None,
    responses=describe_responses(201, BATTERY_SCHEMA, 403, 404, 409, 410, 413, 429),
)
@api_view(["POST"])
def retrials(request: Request, id: str) -> Response:
    """The items of a graded battery in a new order."""
    # The request takes no fields, so this refuses any that were sent.
    parsing.parse_body(request, Serializer)
    original = get_battery(id)
    rate_limits.spend_on_battery(request, request.auth or request.user, original.size)
    retrial = drawing.draw_retrial(battery=original)
    return Response(documents.battery_document(retrial), status=201)


@extend_schema(operation_id="get_result", responses=describe_responses(200, RESULT_SCHEMA, 404, 429))
@api_view(["GET"])
def result(request: Request, id: str) -> Response:
    """A result. Its score never changes, but a moderator may redact an item's text."""
    result = get_result(id)
    with rate_limits.metered_if_large(request, request.auth or request.user, result.size):
        return Response(documents.result_document(result, site=site_url(request)))


@extend_schema(
    operation_id="compare_results", responses=describe_responses(200, schema_of(ComparisonDocument), 404, 429)
)
@api_view(["GET"])
def comparison(request: Request, id: str, other_id: str) -> Response:
    """McNemar's exact test between two practice results on the same items."""
    first, second = get_result(id), get_result(other_id)
    with rate_limits.metered_if_large(request, request.auth or request.user, max(first.size, second.size)):
        compared = compare_results(first, second)
    return Response(
        ComparisonDocument(
            only_first=compared.only_first, only_second=compared.only_second, p_value=compared.p_value
        )
    )
