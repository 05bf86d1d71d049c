"""Keeping keys and passwords out of whatever is saved, sent or shown."""

import base64
from collections.abc import Iterable

import httpx

from mindpixel.core import environment

SITE_KEY_VARIABLE = "MINDPIXEL_KEY"
PROVIDER_KEY_VARIABLE = "OPENAI_API_KEY"
# Local servers take any placeholder for a key, and hiding "no" or "x" would garble answers.
MIN_SECRET_LENGTH = 8


def list_secrets_in_url(url: httpx.URL) -> list[str]:
    """Return the parts of an address that may be secret, in each form that a server could repeat."""
    basic_auth = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    query_values = [value for _, value in url.params.multi_items()]
    return [url.username, url.password, url.userinfo.decode(), basic_auth, url.query.decode(), *query_values]


def hide_secrets(text: str, other_secrets: Iterable[str] = ()) -> str:
    """Replace the site's key, the provider's key and the other secrets with "[hidden]"."""
    secrets = [
        environment.read_text(SITE_KEY_VARIABLE),
        environment.read_text(PROVIDER_KEY_VARIABLE),
        *other_secrets,
    ]
    # The longest goes first, because one secret may contain another.
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= MIN_SECRET_LENGTH:
            text = text.replace(secret, "[hidden]")
    return text
