"""Downloading the public corpus."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.people.rules.addresses import site_url
from mindpixel.upkeep import snapshots
from mindpixel.web.downloads import DOWNLOAD_BLOCK_BYTES


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """List the snapshots and their files."""
    return render(
        request, "data/index.html", {"snapshots": snapshots.list_snapshots(), "site": site_url(request)}
    )


@require_safe
def download(request: HttpRequest, name: str, file: str) -> FileResponse:
    """Send one file of a snapshot. The data card and the checksums open in the browser."""
    is_gzip = file.endswith(".gz")
    content_type = "application/gzip" if is_gzip else "text/plain; charset=utf-8"
    path = snapshots.get_file_path(name, file)
    response = FileResponse(path.open("rb"), as_attachment=is_gzip, content_type=content_type)
    response.block_size = DOWNLOAD_BLOCK_BYTES
    return response
