"""The health check and the metrics, for monitoring tools."""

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
        lag = health.get_worker_lag()
    except DatabaseError as error:
        return _unhealthy_response(storage.monitor.explain(error) or "unreachable", lag=None)
    if fault := storage.monitor.current_fault():
        return _unhealthy_response(fault, lag=lag)
    return JsonResponse({"status": "ok", "database": "ok", "worker_lag_seconds": lag})


def _unhealthy_response(reason: str, *, lag: float | None) -> JsonResponse:
    report = {"status": "down", "database": reason, "worker_lag_seconds": lag}
    return JsonResponse(report, status=503, headers={"Retry-After": "5"})


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """Send the Prometheus metrics to a caller who has the metrics token."""
    if not settings.METRICS_TOKEN:
        raise NotFound("Metrics are off. The operator turns them on with MINDPIXEL_METRICS_TOKEN.")
    authorization = request.headers.get("Authorization", "")
    if not constant_time_compare(authorization, f"Bearer {settings.METRICS_TOKEN}"):
        raise Unauthenticated("Send the metrics token as a Bearer token.")
    return HttpResponse(health.render_metrics(), CONTENT_TYPE_LATEST)
