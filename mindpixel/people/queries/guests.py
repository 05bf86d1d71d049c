"""Finding a guest by the random token in their cookie."""

from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import hash_secret, pseudonym_for


def get_guest(token: str) -> Person:
    """Return the guest who holds this token. If they have done nothing yet, the result is not saved."""
    guest_key = hash_secret(token)
    try:
        return Person.objects.get(guest_key=guest_key)
    except Person.DoesNotExist:
        return Person(guest_key=guest_key, pseudonym=pseudonym_for(guest_key))
