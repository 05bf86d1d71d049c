"""Encrypting a stored value with a random secret that only the visitor's browser holds.

This hides the value from anyone who reads the database or a backup.
"""

import base64
import hmac

from cryptography.fernet import Fernet


def encrypt(value: bytes, secret: bytes) -> bytes:
    return _build_cipher(secret).encrypt(value)


def decrypt(stored: bytes, secret: bytes) -> bytes:
    """Return the value that `encrypt` was given with the same secret."""
    return _build_cipher(secret).decrypt(stored)


def _build_cipher(secret: bytes) -> Fernet:
    # The secret's plain hash is stored, to find the row by. So the key must be a different one.
    key = hmac.digest(secret, b"mindpixel encryption key", "sha256")
    return Fernet(base64.urlsafe_b64encode(key))
