"""The file format of the lexicon and of the trained judge.

An archive holds NumPy arrays and a JSON header. It holds no pickles, so loading one cannot run code.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, wraps
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mindpixel.core.errors import Refusal
from mindpixel.files.atomic import write_atomically

Arrays = Mapping[str, NDArray[Any]]
Loaded = TypeVar("Loaded")

# The name of the array that holds the JSON header.
HEADER_ARRAY = "about"

# zipfile and NumPy raise any of these for a damaged file, depending on which byte is wrong.
_DAMAGED_FILE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, MemoryError, OverflowError),
    *(ValueError, LookupError, TypeError, AttributeError, SyntaxError, TokenError),
)


@dataclass(frozen=True)
class ArchiveFormat:
    """Saves and opens one kind of archive."""

    # What error messages and error codes call this kind of file.
    name: str
    # The newest version that this code can read.
    version: int
    # A sentence that tells the user how to make such a file.
    advice: str

    def save(self, path: Path, about: Mapping[str, Any], arrays: Arrays) -> None:
        """Write the header and the arrays. Any old file stays in place until the new one is complete."""
        header = np.frombuffer(json.dumps(dict(about)).encode(), np.uint8)
        try:
            with write_atomically(path) as file:
                np.savez(file, allow_pickle=False, about=header, **arrays)
        except OSError as error:
            raise Refusal(f"The {self.name} could not be saved as {path} ({error.strerror}).") from None

    @contextmanager
    def open(self, path: Path) -> Iterator[tuple[dict[str, Any], Arrays]]:
        """Open an archive, and yield its header and its arrays. An array is read when it is asked for.

        An error in the caller's `with` block, such as a missing key, is also reported as a damaged file.
        The refusals do not name the path, because web pages show them.
        """
        try:
            if not path.is_file():
                raise self._make_refusal("no", f"There is no {self.name} yet.")
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored_arrays:
                about = json.loads(stored_arrays[HEADER_ARRAY].tobytes())
                if about["version"] > self.version:
                    cause = f"The {self.name} is from a newer Mindpixel. Upgrade, or replace it."
                    raise self._make_refusal("newer", cause)
                yield about, stored_arrays
        except PermissionError:
            cause = f"The {self.name} cannot be read: check its permissions."
            raise Refusal(cause, code=f"bad_{self.name}") from None
        except _DAMAGED_FILE_ERRORS:
            raise self._make_refusal("bad", f"The {self.name} is damaged.") from None

    def _make_refusal(self, code_prefix: str, cause: str) -> Refusal:
        return Refusal(f"{cause} {self.advice}", code=f"{code_prefix}_{self.name}")


def compute_checksum(arrays: Arrays) -> str:
    """Return a SHA-256 of the arrays' names, types, shapes and contents."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}\n".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def verify_checksum(arrays: Arrays, expected: str) -> None:
    """Raise ValueError if the checksum differs. Inside `ArchiveFormat.open`, that reports a damaged file."""
    if compute_checksum(arrays) != expected:
        raise ValueError("The checksum does not match.")


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Return the strings as one array of UTF-8 bytes. They must not contain line breaks."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack_strings(array: NDArray[np.uint8]) -> list[str]:
    """Return the strings that `pack_strings` put into an array."""
    return array.tobytes().decode().split("\n") if array.size else []


def unpack_index(array: NDArray[np.uint8]) -> dict[str, int]:
    """Return the position of each string that `pack_strings` put into an array."""
    return {string: position for position, string in enumerate(unpack_strings(array))}


def cache_until_file_changes(read: Callable[[Path], Loaded]) -> Callable[[Path], Loaded]:
    """Decorate a function that reads a file, so that its last result is reused until the file changes."""

    @lru_cache(maxsize=1)
    def read_cached(path: Path, *file_version: int) -> Loaded:
        return read(path)

    @wraps(read)
    def load(path: Path) -> Loaded:
        try:
            status = path.stat()
        except OSError:
            return read(path)
        return read_cached(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    return load
