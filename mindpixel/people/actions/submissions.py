"""Recording the forms that were sent, so that all processes agree on which request came first.

A submission is named by a secret that is computed from the form. Only a hash of the secret is stored, and the
response is encrypted with the secret, because it may hold a recovery code, an API key or a session's cookie.
"""

import hashlib
import time
import zlib
from datetime import timedelta

from django.utils import timezone

from mindpixel.core.errors import Expired, Unavailable
from mindpixel.people.models import Submission
from mindpixel.people.rules.encryption import decrypt, encrypt

# If a process dies while it handles a form, the form can be sent again after this time.
CLAIM_LIFETIME = timedelta(minutes=1)
MAX_WAIT_SECONDS = 15
SECONDS_BETWEEN_TRIES = 0.05
NO_LONGER_KEPT = "You sent this form earlier, and its page is no longer kept. Nothing was done a second time."


def claim_or_get_response(secret: bytes) -> bytes | None:
    """Return the first request's response, and wait for it if that request is still running.

    Return None if the caller is the first. The caller must then call `save_response` or `release`.
    """
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        now = timezone.now()
        claim = {"replay_until": now + CLAIM_LIFETIME, "expires_at": now + CLAIM_LIFETIME}
        submission, created = Submission.objects.get_or_create(key=_hash(secret), defaults=claim)
        if created:
            return None
        if submission.expires_at <= now:
            Submission.objects.filter(key=submission.key, expires_at__lte=now).delete()
        elif submission.response is None:
            time.sleep(SECONDS_BETWEEN_TRIES)
        elif submission.response and submission.replay_until > now:
            return zlib.decompress(decrypt(bytes(submission.response), secret))
        else:
            raise Expired(NO_LONGER_KEPT)
    raise Unavailable("The site is still working on this form. Reload in a moment.", retry_after=5)


def save_response(secret: bytes, response: bytes, *, replay_for: timedelta, keep_for: timedelta) -> None:
    """Store a claimed submission's response. Between `replay_for` and `keep_for`, a repeat is refused."""
    now = timezone.now()
    Submission.objects.filter(key=_hash(secret)).update(
        response=encrypt(zlib.compress(response), secret),
        replay_until=now + replay_for,
        expires_at=now + keep_for,
    )


def release(secret: bytes) -> None:
    """Forget a claimed submission, so that the same form can be tried again."""
    Submission.objects.filter(key=_hash(secret)).delete()


def _hash(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()
