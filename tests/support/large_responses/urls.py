"""The product's routes, and one download of each kind that is larger than a socket's buffers."""

from django.conf import settings
from django.db import transaction
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.urls import include, path

from mindpixel.corpus.models import Question

MEGABYTE = b"x" * (1 << 20)
MEGABYTES = 8


def streamed(request):
    def blocks():
        with transaction.atomic():
            for _ in Question.objects.values_list("pk")[:MEGABYTES].iterator(chunk_size=1):
                yield MEGABYTE

    return StreamingHttpResponse(blocks())


urlpatterns = [
    path("download/streamed", streamed),
    path("download/file", lambda request: FileResponse((settings.HOME / "large").open("rb"))),
    path("download/page", lambda request: HttpResponse(MEGABYTE * MEGABYTES)),
    path("", include("mindpixel.urls")),
]
