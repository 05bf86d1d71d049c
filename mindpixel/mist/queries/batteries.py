"""Finding batteries."""

from django.utils import timezone

from mindpixel.core.errors import NotFound
from mindpixel.core.text import clean_line
from mindpixel.corpus.models import Pool
from mindpixel.mist.models import BATTERY_LIFETIME, Battery, Machine, Result
from mindpixel.mist.rules.expiry import expired_error, is_expired_id
from mindpixel.mist.rules.permissions import require_taker
from mindpixel.people.models import Person


def get_battery(battery_id: str) -> Battery:
    """Return the battery. If there is none, raise `Expired` for an old id and `NotFound` for any other."""
    try:
        return Battery.objects.get(pk=clean_line(battery_id))
    except Battery.DoesNotExist:
        if is_expired_id(battery_id):
            raise expired_error() from None
        raise NotFound("There is no battery with this id.") from None


def get_own_battery(person: Person, battery_id: str) -> Battery:
    """Return a battery that this person started on the site's pages, and refuse any other."""
    battery = get_battery(battery_id)
    require_taker(battery, person)
    return battery


def get_battery_result(battery: Battery) -> Result | None:
    """Return the battery's result, or None if it has not been graded."""
    return getattr(battery, "result", None)


def list_question_ids(battery: Battery) -> list[int]:
    """Return the ids of the battery's questions. An item from a release may have none on this site."""
    return [item.question_id for item in battery.mindpixels if item.question_id]


def get_unfinished_battery(person: Person) -> Battery | None:
    """Return the latest test that the person started on the site's pages and can still finish."""
    if not person.pk:
        return None
    started = person.batteries.filter(
        by_hand=True, result=None, created_at__gt=timezone.now() - BATTERY_LIFETIME
    )
    return started.order_by("created_at").last()


def get_open_sealed_battery_id(machine: Machine) -> str | None:
    """Return the id of the sealed battery that the machine has yet to answer. Retrials do not count."""
    open_batteries = machine.batteries.filter(
        pool=Pool.SEALED, retrial_of=None, result=None, created_at__gte=timezone.now() - BATTERY_LIFETIME
    )
    return open_batteries.values_list("pk", flat=True).first()
