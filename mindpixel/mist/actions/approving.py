"""Asking for, granting and withdrawing an account's approval for the sealed pool."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.core.text import clean_line
from mindpixel.mist.models import MAX_NOTE_LENGTH, Approval, TrialUsage
from mindpixel.mist.queries import approvals
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_moderator


def request_approval(*, person: Person, note: str) -> None:
    """Put the account on the staff's list. Asking again changes nothing."""
    if not person.username or person.banned:
        raise Forbidden("Only an account that is not banned can ask for the sealed pool.")
    # A note that is already too long is not cleaned. Cleaning can also make a note longer.
    if len(note) <= MAX_NOTE_LENGTH:
        note = clean_line(note)
    if len(note) > MAX_NOTE_LENGTH:
        raise Refusal(f"The note has at most {MAX_NOTE_LENGTH} characters.")
    Approval.objects.get_or_create(person=person, defaults={"note": note})


@transaction.atomic
def approve_account(*, moderator: Person, person_id: int, shown: str = "") -> None:
    """Grant a request, if it is still in the state that was `shown`."""
    require_moderator(moderator)
    _lock_as_shown(person_id, shown)
    approvals.list_waiting().filter(pk=person_id).update(approved_at=timezone.now())
    if not approvals.list_approved().filter(pk=person_id).exists():
        raise Conflict("That request is no longer waiting: it was declined, or the account was closed.")


@transaction.atomic
def withdraw_approval(*, moderator: Person, person_id: int, shown: str = "") -> None:
    """Decline a request or withdraw an approval, if it is still as `shown`. The account may ask again."""
    require_moderator(moderator)
    _lock_as_shown(person_id, shown)
    Approval.objects.filter(pk=person_id).delete()


def _lock_as_shown(person_id: int, shown: str) -> None:
    """Lock the account's request, and refuse if its `state` is no longer the one that the moderator saw."""
    approval = Approval.objects.select_for_update().filter(pk=person_id).first()
    if not shown or (approval and approval.state == shown):
        return
    if approval is None:
        change = "the request was declined, the approval was withdrawn or the account was closed"
    elif approval.approved_at:
        change = f"{approval.person} was approved"
    else:
        change = f"{approval.person} was turned down, and asked again"
    raise Conflict(f"Nothing was done, because {change} after you opened the page.", code="stale")


def approve_from_terminal(person: Person) -> None:
    """Approve an account without a request or a moderator. Only the operator's command line calls this."""
    Approval.objects.update_or_create(person=person, defaults={"approved_at": timezone.now()})


def spend_trial(language: str) -> None:
    """Take one battery from the unapproved accounts' allowance, inside the draw's transaction."""
    TrialUsage.objects.get_or_create(language=language)
    available = TrialUsage.objects.filter(
        language=language, batteries__lt=approvals.get_trial_allowance(language)
    )
    if not available.update(batteries=F("batteries") + 1):
        raise Forbidden(
            "New accounts share a few sealed batteries, and those are used up. "
            "Ask the staff to approve your account at /machines/, or use the practice pool.",
            code="approval_required",
        )
