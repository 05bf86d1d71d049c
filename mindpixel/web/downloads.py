"""Sending a file that is made on request."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import BinaryIO, cast

from django.http import FileResponse

MAX_BYTES_IN_MEMORY = 1024 * 1024
# Django sends a file in blocks of 4 KB unless it is told otherwise.
DOWNLOAD_BLOCK_BYTES = 256 * 1024


def file_response(write: Callable[[BinaryIO], None], *, filename: str) -> FileResponse:
    """Send what `write` writes as an attachment. A large file waits on disk, not in memory.

    The file is complete before the response starts, so a failure gives an error page and not half a file.
    """
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.SpooledTemporaryFile(MAX_BYTES_IN_MEMORY))
        write(cast(BinaryIO, file))
        file.seek(0)
        # From here on the response closes the file.
        on_failure.pop_all()
    response = FileResponse(file, as_attachment=True, filename=filename)
    response.block_size = DOWNLOAD_BLOCK_BYTES
    return response
