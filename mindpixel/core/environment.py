"""Reading settings from the environment, with errors that name the variable and the fix."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

import platformdirs

from mindpixel.core.errors import Refusal

Number = TypeVar("Number", int, float)

CERTIFICATE_MODES = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")


class BadSetting(Refusal):
    """A setting that cannot be used, with a hint that says how to correct it."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(f"{problem} {hint}")
        self.problem, self.hint = problem, hint


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def key(name: str) -> str:
    given = text(name)
    if not (given.isascii() and given.isprintable()):
        raise BadSetting(f"{name} holds a character that no key has.", "Copy the key again.")
    return given


def home() -> Path:
    """The data folder, made if it is missing."""
    folder = Path(text("MINDPIXEL_HOME") or platformdirs.user_data_dir("mindpixel", appauthor=False))
    with _using_data_folder(folder):
        folder = folder.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret(folder: Path) -> str:
    """The site's secret, generated once. Processes that start together end with the same one."""
    path = folder / "secret"
    with _using_data_folder(folder):
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        stored = path.read_text().strip()
    if not stored:
        raise BadSetting(f"{path} is empty.", "Restore it, or delete it to have a new secret generated.")
    return stored


@contextmanager
def _using_data_folder(folder: Path) -> Iterator[None]:
    try:
        yield
    # `expanduser` raises RuntimeError for a user who does not exist.
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise BadSetting(
            f"Cannot use {folder} as the data folder ({cause}).", "Set MINDPIXEL_HOME to another."
        ) from None


class SettingsReader:
    """Reads the site's settings, and collects the errors so that all of them can be reported at once.

    For a bad value a method returns a placeholder. Nothing may run while `errors` is not empty.
    """

    def __init__(self) -> None:
        self.errors: list[BadSetting] = []

    def reject(self, problem: str, hint: str) -> None:
        self.errors.append(BadSetting(problem, hint))

    def number(self, name: str, default: Number, *, low: Number, high: Number) -> Number:
        given = text(name)
        with suppress(ValueError):
            if low <= (value := type(default)(given or default)) <= high:
                return value
        kind = "a whole number" if isinstance(default, int) else "a number"
        self.reject(
            f"{name} must be {kind} from {low} to {high}, not {given!r}.",
            f"Correct it, or unset it to use {default}.",
        )
        return default

    def switch(self, name: str, default: bool) -> bool:
        given = text(name).lower()
        if given and given not in {"on", "true", "yes", "1", "off", "false", "no", "0"}:
            self.reject(
                f"{name} must be on or off, not {given!r}.",
                f"Correct it, or unset it to leave it {'on' if default else 'off'}.",
            )
        return given in {"on", "true", "yes", "1"} if given else default

    def long_secret(self, name: str, length: int) -> str:
        if 0 < len(given := text(name)) < length:
            self.reject(
                f"{name} must be at least {length} characters long.", "Make one with: openssl rand -hex 32"
            )
        return given

    def key(self, name: str) -> str:
        with self._collecting():
            return key(name)
        return ""

    def url(self, name: str, *schemes: str) -> str:
        given = text(name)
        with suppress(ValueError):
            parts = urlsplit(given)
            if not given or (parts.scheme in schemes and parts.port != 0):
                return given
        # The value is not repeated: it may hold a password.
        self.reject(
            f"{name} must be a URL that starts with {' or '.join(f'{s}://' for s in schemes)}.",
            "Check its start and its port. Percent-encode any of / ? # [ ] in a password.",
        )
        return ""

    def site_url(self, name: str) -> str:
        parts = urlsplit(given := self.url(name, "https", "http").rstrip("/"))
        if given and (not parts.hostname or parts.path or parts.query or parts.fragment):
            self.reject(f"{name} must be a host with no path.", "Write it like https://mist.example.org.")
            return ""
        return given

    def redis_url(self, name: str) -> str:
        """Read a URL for Celery's broker. Celery allows several, with semicolons between them."""
        urls = self.url(name, "redis", "rediss").split(";")
        return ";".join(
            self._verified(name, url) if url.lower().startswith("rediss:") else url for url in urls
        )

    def home(self) -> Path:
        with self._collecting():
            return home()
        return Path(os.devnull)

    def secret_key(self, name: str, folder: Path) -> str:
        """Read the secret key from the variable, or else from the data folder."""
        if given := self.long_secret(name, 50):
            return given
        if folder.is_dir():
            with self._collecting():
                return secret(folder)
        return secrets.token_urlsafe(50)

    def _verified(self, name: str, url: str) -> str:
        """Ask for the certificate and its host name to be verified, unless the URL itself says otherwise.

        The options go into the URL, because any TLS option there makes Celery drop `broker_use_ssl`.
        """
        address, _, query = url.partition("?")
        options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(query))}
        if options["ssl_cert_reqs"] not in CERTIFICATE_MODES:
            self.reject(
                f"{name} must have required, optional or none as its ssl_cert_reqs.",
                "Leave it out to have the certificate verified.",
            )
        for option in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
            if option in options and not os.access(options[option], os.R_OK):
                self.reject(
                    f"{name} has {option}={options[option]}, which cannot be read.",
                    "Give the full path of a PEM file that the site's user may read.",
                )
        return f"{address}?{urlencode(options)}"

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except BadSetting as error:
            self.errors.append(error)
