from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from mindpixel.core.errors import NotFound, Unauthenticated
from mindpixel.upkeep import health, storage


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 503 if the database cannot be read or written. A slow worker is reported but is no failure."""
    try:
        lag = health.worker_lag()
    except DatabaseError as error:
        return _down(storage.monitor.explain(error) or "unreachable", lag=None)
    if fault := storage.monitor.current_fault():
        return _down(fault, lag=lag)
    return JsonResponse({"status": "ok", "database": "ok", "worker_lag_seconds": lag})


def _down(reason: str, *, lag: float | None) -> JsonResponse:
    report = {"status": "down", "database": reason, "worker_lag_seconds": lag}
    return JsonResponse(report, status=503, headers={"Retry-After": "5"})


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise NotFound("Metrics are off. The operator turns them on with MINDPIXEL_METRICS_TOKEN.")
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        raise Unauthenticated("Send the metrics token as a Bearer token.")
    return HttpResponse(health.metrics(), CONTENT_TYPE_LATEST)
