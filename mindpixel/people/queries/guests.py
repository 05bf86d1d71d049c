"""Finding a guest by the random token in their cookie."""

from mindpixel.db import sql
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import hash_secret, pseudonym_for


def get_guest(token: str) -> Person:
    """The guest who holds this token; unsaved if they have done nothing yet."""
    key = hash_secret(token)
    saved = sql.first(Person, "SELECT * FROM people_person WHERE guest_key = %s", [key])
    return saved or Person(guest_key=key, pseudonym=pseudonym_for(key))
