"""Serving the OpenAPI document."""

from typing import Any

from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from api.schema import Generator


class SchemaView(SpectacularJSONAPIView):
    """Serves the one document. The base class would copy the `version` parameter into a header unchecked."""

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return Response(
            Generator().get_schema(request=request, public=True),
            headers={"Content-Disposition": 'inline; filename="Mindpixel API.json"'},
        )
