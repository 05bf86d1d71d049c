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
    return person.is_staff or approved().filter(person=person).exists()


def trial_allowance(language: str) -> int:
    return usable_sealed(language).count() // QUESTIONS_PER_TRIAL


def trials_left(language: str) -> int:
    used = TrialUsage.objects.filter(language=language).values_list("batteries", flat=True).first() or 0
    return max(0, trial_allowance(language) - used)


def waiting() -> QuerySet[Approval]:
    """Return the requests that staff have not answered, oldest first."""
    return _of_active_accounts().filter(approved_at=None).order_by("created_at")


def approved() -> QuerySet[Approval]:
    return _of_active_accounts().exclude(approved_at=None).order_by("-approved_at", "pk")


def _of_active_accounts() -> QuerySet[Approval]:
    return Approval.objects.filter(person__banned=False, person__is_active=True).select_related("person")
