"""Limiting the views whose cost grows with what they show."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponseBase

from mindpixel.people.actions import rate_limits
from mindpixel.web.visitors import get_current_person

Response = TypeVar("Response", bound=HttpResponseBase)


def metered(view: Callable[..., Response]) -> Callable[..., Response]:
    """Decorate a view so that its processor time counts against the visitor's limit `rate_limits.WORK`."""

    @wraps(view)
    def metered_view(request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        with rate_limits.metered(request, get_current_person(request)):
            return view(request, *args, **kwargs)

    return metered_view
