"""Saving a guest. A visitor gets a database row only when they first do something, such as voting."""

from mindpixel.people.models import Person


def get_or_create_guest(person: Person) -> Person:
    """Return the person's saved row, and create it if they are a guest who has none yet.

    Simultaneous requests with the same cookie get the same row.
    """
    if person.pk:
        return person
    # The pseudonym is taken if an earlier holder of this token has signed up or was deleted.
    others = Person.objects.exclude(guest_key=person.guest_key)
    pseudonym_is_taken = others.filter(pseudonym=person.pseudonym).exists()
    defaults = {} if pseudonym_is_taken else {"pseudonym": person.pseudonym}
    guest, _ = Person.objects.get_or_create(guest_key=person.guest_key, defaults=defaults)
    return guest
