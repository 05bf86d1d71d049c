"""Which accounts may draw from the sealed pool.

Every sealed score gives away a little of the key, and accounts cost nothing. So the accounts that staff
have not approved share one small allowance of trial batteries, which grows only when the pool does.
"""

from django.db.models import QuerySet

from mindpixel.corpus.queries.questions import usable_sealed
from mindpixel.mist.models import Approval, TrialUsage
from mindpixel.people.models import Person

QUESTIONS_PER_TRIAL = 15


def is_approved(person: Person) -> bool:
    """Return whether the account draws sealed batteries without using trials. Staff always do."""
    return person.is_staff or list_approved().filter(person=person).exists()


def get_trial_allowance(language: str) -> int:
    """Return how many sealed batteries all the unapproved accounts together may draw."""
    return usable_sealed(language).count() // QUESTIONS_PER_TRIAL


def count_trials_left(language: str) -> int:
    used = TrialUsage.objects.filter(language=language).values_list("batteries", flat=True).first() or 0
    return max(0, get_trial_allowance(language) - used)


def list_waiting() -> QuerySet[Approval]:
    """Return the requests that staff have not answered, oldest first."""
    return _approvals_of_active_accounts().filter(approved_at=None).order_by("created_at")


def list_approved() -> QuerySet[Approval]:
    """Return the requests that staff have granted, newest first."""
    return _approvals_of_active_accounts().exclude(approved_at=None).order_by("-approved_at", "pk")


def _approvals_of_active_accounts() -> QuerySet[Approval]:
    return Approval.objects.filter(person__banned=False, person__is_active=True).select_related("person")
