"""Who may draw and answer which batteries."""

from mindpixel.core.batteries import MAX_SIZE
from mindpixel.core.errors import Conflict, Forbidden, NotFound, Unauthenticated
from mindpixel.mist.models import Battery
from mindpixel.people.models import Person


def is_taken_by(battery: Battery, person: Person) -> bool:
    """Return whether this person takes, or took, the battery on the site's pages."""
    return battery.by_hand and person.pk is not None and battery.person_id == person.pk


def can_share_with_taker(battery: Battery, person: Person) -> bool:
    """Return whether another person took the battery by hand, and so could be shown this person's repeat."""
    return battery.by_hand and battery.person_id is not None and not is_taken_by(battery, person)


def is_short_enough_by_hand(battery: Battery) -> bool:
    """Return whether a person may take the battery's items on the site's pages."""
    return battery.size <= MAX_SIZE


def require_short_enough_by_hand(battery: Battery) -> None:
    """Refuse a person who would start on all of a large release."""
    if not is_short_enough_by_hand(battery):
        raise Conflict(
            f"This test has {battery.size:,} questions, which is too many to answer by hand. "
            "Take a new test, or give this one to a program with --same-as.",
            code="too_long_by_hand",
        )


def require_taker(battery: Battery, person: Person) -> None:
    """Refuse anyone but the person who started this test on the site's pages."""
    if not is_taken_by(battery, person):
        raise NotFound("Someone else started this test. You can start your own.")


def require_retrial_taker(battery: Battery, person: Person) -> None:
    """Refuse a retrial on the site's pages to anyone but the person who took the test there."""
    if not is_taken_by(battery, person):
        raise Forbidden("A retrial is for the person who took the test. You can take this same test instead.")


def require_sealed_pool_account(person: Person | None) -> Person:
    """Return the person if they have an account that is not banned, and refuse anyone else."""
    if person is None or not person.username:
        raise Unauthenticated("A sealed battery needs an account, or the key of one of its machines.")
    if person.banned:
        raise Forbidden("A moderator has closed the sealed pool to this account.")
    return person


def key_was_revoked(battery: Battery) -> bool:
    """Return whether the machine key that drew this battery has since been revoked or replaced."""
    machine = battery.machine
    # A baseline has no owner, and never has a key.
    if machine is None or machine.owner_id is None:
        return False
    return machine.key_hash is None or machine.key_hash != battery.key_hash
