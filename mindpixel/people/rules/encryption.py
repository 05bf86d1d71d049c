"""Encrypting a stored value with a random secret that only the visitor's browser holds.

The standard library has no cipher, so SHAKE-256 of a nonce and the secret is the key stream. This hides the
value from anyone who reads the database or a backup. It does not detect changes to the stored bytes.
"""

import hashlib
import secrets

NONCE_BYTES = 16


def encrypt(value: bytes, secret: bytes) -> bytes:
    """Return a random nonce, followed by the encrypted value."""
    nonce = secrets.token_bytes(NONCE_BYTES)
    return nonce + _apply_key_stream(value, nonce + secret)


def decrypt(stored: bytes, secret: bytes) -> bytes:
    """Return the value that `encrypt` was given with the same secret."""
    return _apply_key_stream(stored[NONCE_BYTES:], stored[:NONCE_BYTES] + secret)


def _apply_key_stream(value: bytes, seed: bytes) -> bytes:
    stream = hashlib.shake_256(seed).digest(len(value))
    return (int.from_bytes(value) ^ int.from_bytes(stream)).to_bytes(len(value))
