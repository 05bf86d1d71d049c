"""Permission checks that the actions of several apps share."""

from mindpixel.core.errors import Forbidden
from mindpixel.people.models import Person


def require_moderator(person: Person) -> None:
    """Raise `Forbidden` unless the person is a moderator who can still sign in."""
    if not (person.is_staff and person.is_active):
        raise Forbidden("Only moderators may do this.")


def require_not_banned(person: Person) -> None:
    """Raise `Forbidden` if a moderator has banned the person."""
    if person.banned:
        raise Forbidden("A moderator has stopped your votes and contributions. You can still take tests.")
