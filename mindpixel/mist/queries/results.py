"""Finding results."""

from django.db.models import QuerySet

from mindpixel.core.errors import NotFound
from mindpixel.core.text import clean_line
from mindpixel.mist.models import Result
from mindpixel.people.models import Person


def get_result(result_id: str) -> Result:
    """Return the result with its battery loaded, or raise `NotFound`."""
    try:
        return Result.objects.select_related("battery").get(pk=clean_line(result_id))
    except Result.DoesNotExist:
        raise NotFound("There is no result with this id.") from None


def list_results(person: Person) -> QuerySet[Result]:
    """Return the results of a person and of their machines, newest first."""
    if not person.pk:
        return Result.objects.none()
    results = Result.objects.filter(battery__person=person)
    return results.select_related("battery__machine").order_by("-created_at")


def list_retrials(result: Result) -> QuerySet[Result]:
    """Return the results of this result's retrials, oldest first."""
    return Result.objects.filter(battery__retrial_of=result).defer("probabilities").order_by("created_at")


def list_shared_repeats(result: Result) -> QuerySet[Result]:
    """Return the results of those who took this same test and agreed to show it, newest first."""
    repeats = Result.objects.filter(battery__same_as=result, battery__shared=True)
    return repeats.defer("probabilities").order_by("-created_at")
