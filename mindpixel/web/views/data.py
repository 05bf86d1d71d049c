"""Downloading the public corpus."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.people.rules.addresses import site_url
from mindpixel.upkeep import snapshots


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(
        request, "data/index.html", {"snapshots": snapshots.list_snapshots(), "site": site_url(request)}
    )


@require_safe
def download(request: HttpRequest, name: str, file: str) -> FileResponse:
    packed = file.endswith(".gz")
    kind = "application/gzip" if packed else "text/plain; charset=utf-8"
    response = FileResponse(snapshots.path_of(name, file).open("rb"), as_attachment=packed, content_type=kind)
    response.block_size = 1 << 18
    return response
