"""Telling `drafts.js` whose unsent answers the browser may keep."""

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import hash_secret, pseudonym_for
from mindpixel.web.visitors import GUEST_COOKIE, VISIT_KEY


def draft_context(request: HttpRequest) -> dict[str, str]:
    """Return `draft_owner`, which changes when the browser changes hands. This is a context processor.

    It comes from the pseudonym, so a guest who signs up keeps their drafts. Every page needs it, so it
    neither looks the guest up nor gives them a cookie.
    """
    if isinstance(request.user, Person):
        pseudonym = request.user.pseudonym
    else:
        new_cookies = request.META[VISIT_KEY].cookies if VISIT_KEY in request.META else {}
        token = new_cookies.get(GUEST_COOKIE) or request.COOKIES.get(GUEST_COOKIE, "")
        pseudonym = pseudonym_for(hash_secret(token))
    return {"draft_owner": salted_hmac("mindpixel.drafts", pseudonym, algorithm="sha256").hexdigest()[:32]}
