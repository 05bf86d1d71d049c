"""A guest is a random token in a cookie. They get a row only when they first do something."""

import hashlib
import re
import secrets

from mindpixel.people.models import PSEUDONYM_LENGTH


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_code(length: int) -> str:
    """To be copied from paper or a screen, so it has no 0, o, 1, i or l."""
    return "".join(secrets.choice("23456789abcdefghjkmnpqrstuvwxyz") for _ in range(length))


def clean_code(typed: str) -> str:
    return re.sub(r"[^0-9a-z]", "", typed.lower())


def hash_secret(secret: str) -> str:
    """For random secrets, which need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def pseudonym_for(identity: str) -> str:
    return "p" + hash_secret(f"pseudonym:{identity}")[: PSEUDONYM_LENGTH - 1]
