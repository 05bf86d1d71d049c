"""Who may read, answer and change an interview.

A person's interview is open only to that person. A machine's can be read by anyone who has its link, and is
answered by whoever has its key.
"""

from django.utils.crypto import constant_time_compare

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.text import clean_line
from mindpixel.interview.models import Interview
from mindpixel.people.models import Person

# An interview that a person may not use gets the same answer as one that does not exist.
NO_INTERVIEW = (
    "There is no such interview. It may have been deleted. "
    "A person's opens only in the browser or account that took it."
)


def is_owner(person: Person | None, interview: Interview) -> bool:
    return person is not None and bool(person.pk) and interview.person_id == person.pk


def is_machines_key(key: str, interview: Interview) -> bool:
    """Return whether this is the key of a machine's interview. The key of a person's gives no access."""
    return not interview.by_hand and constant_time_compare(clean_line(key), interview.key)


def may_read(person: Person, interview: Interview) -> bool:
    return not interview.by_hand or is_owner(person, interview)


def require_owner(person: Person | None, interview: Interview) -> None:
    if not is_owner(person, interview):
        raise NotFound(NO_INTERVIEW)


def require_taker(interview: Interview, *, person: Person | None = None, key: str = "") -> None:
    """Refuse anyone but the person who is taking the interview, or the machine that has its key."""
    if interview.by_hand:
        require_owner(person, interview)
    elif not is_machines_key(key, interview):
        raise Refusal("A machine answers through the API.")
