"""Read settings from the environment, with errors that name the variable and say how to correct it."""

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
ON_WORDS = ("on", "true", "yes", "1")
OFF_WORDS = ("off", "false", "no", "0")
SECRET_BYTES = 50
MIN_SECRET_KEY_LENGTH = 50


class BadSetting(Refusal):
    """A setting that cannot be used, with a hint that says how to correct it."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(f"{problem} {hint}")
        self.problem, self.hint = problem, hint


def read_text(name: str) -> str:
    """Return the variable's value without surrounding spaces, or an empty string if it is not set."""
    return os.environ.get(name, "").strip()


def read_key(name: str) -> str:
    """Return the API key in the variable. Raise `BadSetting` unless it is printable ASCII."""
    value = read_text(name)
    if not (value.isascii() and value.isprintable()):
        raise BadSetting(f"{name} holds a character that no key has.", "Copy the key again.")
    return value


def ensure_data_folder() -> Path:
    """Return the data folder, and create it if it is missing."""
    folder = Path(read_text("MINDPIXEL_HOME") or platformdirs.user_data_dir("mindpixel", appauthor=False))
    with _reporting_data_folder_errors(folder):
        folder = folder.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def get_or_create_secret(folder: Path) -> str:
    """Return the site's secret from the data folder, and generate it if there is none yet.

    Processes that start together all get the same secret, because only one of them can link its file into
    place.
    """
    path = folder / "secret"
    with _reporting_data_folder_errors(folder):
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder) as temporary:
                temporary.write(secrets.token_urlsafe(SECRET_BYTES))
                temporary.flush()
                os.fsync(temporary.fileno())
                with suppress(FileExistsError):
                    os.link(temporary.name, path)
        stored = path.read_text().strip()
    if not stored:
        raise BadSetting(f"{path} is empty.", "Restore it, or delete it to have a new secret generated.")
    return stored


@contextmanager
def _reporting_data_folder_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    # `expanduser` raises RuntimeError for a user who does not exist.
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise BadSetting(
            f"Cannot use {folder} as the data folder ({cause}).", "Set MINDPIXEL_HOME to another."
        ) from None


class SettingsReader:
    """Read the site's settings, and collect the errors so that all of them can be reported at once.

    For a bad value a method returns a placeholder. Nothing may run while `errors` is not empty.
    """

    def __init__(self) -> None:
        self.errors: list[BadSetting] = []

    def reject(self, problem: str, hint: str) -> None:
        """Record an error, with a hint that says how to correct it."""
        self.errors.append(BadSetting(problem, hint))

    def number(self, name: str, default: Number, *, low: Number, high: Number) -> Number:
        """Read a number from `low` to `high`, of the same type as the default."""
        raw_value = read_text(name)
        with suppress(ValueError):
            value = type(default)(raw_value or default)
            if low <= value <= high:
                return value
        kind = "a whole number" if isinstance(default, int) else "a number"
        self.reject(
            f"{name} must be {kind} from {low} to {high}, not {raw_value!r}.",
            f"Correct it, or unset it to use {default}.",
        )
        return default

    def switch(self, name: str, default: bool) -> bool:
        """Read a setting that is on or off."""
        value = read_text(name).lower()
        if value and value not in ON_WORDS + OFF_WORDS:
            self.reject(
                f"{name} must be on or off, not {value!r}.",
                f"Correct it, or unset it to leave it {'on' if default else 'off'}.",
            )
        return value in ON_WORDS if value else default

    def long_secret(self, name: str, length: int) -> str:
        """Read an optional secret that must have at least `length` characters."""
        value = read_text(name)
        if value and len(value) < length:
            self.reject(
                f"{name} must be at least {length} characters long.", "Make one with: openssl rand -hex 32"
            )
        return value

    def key(self, name: str) -> str:
        """Read an optional API key."""
        with self._collecting_errors():
            return read_key(name)
        return ""

    def url(self, name: str, *schemes: str) -> str:
        """Read an optional URL that must use one of the schemes."""
        value = read_text(name)
        with suppress(ValueError):
            parts = urlsplit(value)
            if not value or (parts.scheme in schemes and parts.port != 0):
                return value
        # The message does not repeat the value, because it may hold a password.
        prefixes = " or ".join(f"{scheme}://" for scheme in schemes)
        self.reject(
            f"{name} must be a URL that starts with {prefixes}.",
            "Check its start and its port. Percent-encode any of / ? # [ ] in a password.",
        )
        return ""

    def site_url(self, name: str) -> str:
        """Read the site's optional public address, which must have no path."""
        value = self.url(name, "https", "http").rstrip("/")
        parts = urlsplit(value)
        if value and (not parts.hostname or parts.path or parts.query or parts.fragment):
            self.reject(f"{name} must be a host with no path.", "Write it like https://mist.example.org.")
            return ""
        return value

    def redis_url(self, name: str) -> str:
        """Read a URL for Celery's broker. Celery allows several, with semicolons between them."""
        urls = self.url(name, "redis", "rediss").split(";")
        return ";".join(
            self._add_tls_verification(name, url) if url.lower().startswith("rediss:") else url
            for url in urls
        )

    def home(self) -> Path:
        """Return the data folder, and create it if it is missing."""
        with self._collecting_errors():
            return ensure_data_folder()
        return Path(os.devnull)

    def secret_key(self, name: str, folder: Path) -> str:
        """Read the secret key from the variable, or else from the data folder."""
        if value := self.long_secret(name, MIN_SECRET_KEY_LENGTH):
            return value
        if folder.is_dir():
            with self._collecting_errors():
                return get_or_create_secret(folder)
        return secrets.token_urlsafe(SECRET_BYTES)

    def _add_tls_verification(self, name: str, url: str) -> str:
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
    def _collecting_errors(self) -> Iterator[None]:
        try:
            yield
        except BadSetting as error:
            self.errors.append(error)
