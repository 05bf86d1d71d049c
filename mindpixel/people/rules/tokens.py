"""Making and hashing random secrets: guests' tokens, and the short codes that people type."""

import hashlib
import re
import secrets

from mindpixel.people.models import PSEUDONYM_LENGTH

# This leaves out 0, o, 1, i and l, which are easy to confuse.
CODE_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"


def new_token() -> str:
    """Return a random token for a guest's cookie."""
    return secrets.token_urlsafe(32)


def new_code(length: int) -> str:
    """Return a random code that is easy to copy from paper or from a screen."""
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def normalize_code(typed: str) -> str:
    """Return a typed code in lower case, without its spaces and punctuation."""
    return re.sub(r"[^0-9a-z]", "", typed.lower())


def hash_secret(secret: str) -> str:
    """Return the SHA-256 hash of a random secret. Unlike a password, it needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def pseudonym_for(identity: str) -> str:
    """Return a pseudonym that is always the same for this identity, such as a guest's key."""
    return "p" + hash_secret(f"pseudonym:{identity}")[: PSEUDONYM_LENGTH - 1]
