"""Keeping a guest's place on a browser that passes to someone else."""

from mindpixel.people.models import EarlierGuest
from mindpixel.people.queries.guests import get_guest
from mindpixel.people.queries.shared_browsers import get_next_number
from mindpixel.people.rules.encryption import encrypt
from mindpixel.people.rules.tokens import hash_secret


def keep_guest(*, token: str, first_token: str) -> str:
    """Add the token's guest to the browser's list, unless they have done nothing.

    Return the token that opens the list. That is `first_token`, or else this guest's if they are the first.
    """
    guest = get_guest(token)
    if not guest.pk:
        return first_token
    if first_token in ("", token):
        return token
    EarlierGuest.objects.get_or_create(
        person=guest,
        browser_key=hash_secret(first_token),
        defaults={
            "number": get_next_number(first_token),
            "token": encrypt(token.encode(), first_token.encode()),
        },
    )
    return first_token
