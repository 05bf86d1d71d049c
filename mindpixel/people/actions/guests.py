"""Saving a guest, which happens only when they first do something."""

from mindpixel.people.models import Person


def get_or_create_guest(person: Person) -> Person:
    """The saved person. Requests that race with one cookie get the same row."""
    if person.pk:
        return person
    # The pseudonym is taken when the token's earlier holder signed up or was deleted.
    taken = Person.objects.filter(pseudonym=person.pseudonym).exclude(guest_key=person.guest_key).exists()
    defaults = {} if taken else {"pseudonym": person.pseudonym}
    return Person.objects.get_or_create(guest_key=person.guest_key, defaults=defaults)[0]
