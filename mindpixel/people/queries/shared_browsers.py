"""Finding the guests who have taken turns at one browser.

The browser keeps the first guest's token in a cookie, and that token opens the list of the later guests. So
the cookie has the same size for two people as for a whole school.
"""

from django.db.models import Max, QuerySet

from mindpixel.core.errors import NotFound
from mindpixel.people.models import EarlierGuest, Person
from mindpixel.people.queries.guests import get_guest
from mindpixel.people.rules.encryption import decrypt
from mindpixel.people.rules.tokens import hash_secret

FIRST_NUMBER = 1


def list_guests(first_token: str) -> dict[int, Person]:
    """Return the browser's guests by number, without those who have signed up or were deleted."""
    first = get_guest(first_token)
    later = _filter_later_guests(first_token).select_related("person").order_by("number")
    return ({FIRST_NUMBER: first} if first.pk else {}) | {row.number: row.person for row in later}


def get_token(first_token: str, number: int) -> str:
    """Return the token of the browser's guest with this number, or raise `NotFound`."""
    if number == FIRST_NUMBER and get_guest(first_token).pk:
        return first_token
    if row := _filter_later_guests(first_token).filter(number=number).first():
        return decrypt(bytes(row.token), first_token.encode()).decode()
    raise NotFound(
        "That person is no longer a guest on this browser. If they made an account, they can sign in."
    )


def get_next_number(first_token: str) -> int:
    """Return the number that the browser's next new guest will have."""
    rows = EarlierGuest.objects.filter(browser_key=hash_secret(first_token))
    highest: int = rows.aggregate(highest=Max("number", default=FIRST_NUMBER))["highest"]
    return highest + 1


def _filter_later_guests(first_token: str) -> QuerySet[EarlierGuest]:
    return EarlierGuest.objects.filter(browser_key=hash_secret(first_token), person__guest_key__isnull=False)
