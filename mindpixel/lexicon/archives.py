"""The files of the lexicon and the judge: NumPy arrays and a JSON header, which run no code when loaded."""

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
from mindpixel.files.replacing import replacing

Arrays = Mapping[str, NDArray[Any]]
Loaded = TypeVar("Loaded")

ABOUT = "about"

# What zipfile and numpy raise, depending on which byte is wrong.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, MemoryError, OverflowError),
    *(ValueError, LookupError, TypeError, AttributeError, SyntaxError, TokenError),
)


@dataclass(frozen=True)
class Archive:
    """A kind of file: what messages call it, its newest version, and how to get one."""

    name: str
    version: int
    advice: str

    def save(self, path: Path, about: Mapping[str, Any], arrays: Arrays) -> None:
        """The old file stays in place until the new one is whole on disk."""
        header = np.frombuffer(json.dumps(dict(about)).encode(), np.uint8)
        try:
            with replacing(path) as file:
                np.savez(file, allow_pickle=False, about=header, **arrays)
        except OSError as error:
            raise Refusal(f"The {self.name} could not be saved as {path} ({error.strerror}).") from None

    @contextmanager
    def open(self, path: Path) -> Iterator[tuple[dict[str, Any], Arrays]]:
        """Arrays are read as they are asked for. An error in the body counts as damage to the file.

        Pages show these refusals, so they name no path.
        """
        try:
            if not path.is_file():
                raise self._refusal("no", f"There is no {self.name} yet.")
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                about = json.loads(stored[ABOUT].tobytes())
                if about["version"] > self.version:
                    cause = f"The {self.name} is from a newer Mindpixel. Upgrade, or replace it."
                    raise self._refusal("newer", cause)
                yield about, stored
        except PermissionError:
            cause = f"The {self.name} cannot be read: check its permissions."
            raise Refusal(cause, code=f"bad_{self.name}") from None
        except _DAMAGE:
            raise self._refusal("bad", f"The {self.name} is damaged.") from None

    def _refusal(self, kind: str, cause: str) -> Refusal:
        return Refusal(f"{cause} {self.advice}", code=f"{kind}_{self.name}")


def checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}\n".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def verify(arrays: Arrays, expected: str) -> None:
    if checksum(arrays) != expected:
        raise ValueError("The checksum does not match.")


def pack(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode().split("\n") if array.size else []


def until_changed(read: Callable[[Path], Loaded]) -> Callable[[Path], Loaded]:
    """Keeps what was last read, for as long as its file is the same."""

    @lru_cache(maxsize=1)
    def remembered(path: Path, *stamp: int) -> Loaded:
        return read(path)

    @wraps(read)
    def load(path: Path) -> Loaded:
        try:
            status = path.stat()
        except OSError:
            return read(path)
        return remembered(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    return load
