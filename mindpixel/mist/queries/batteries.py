"""Finding batteries."""

from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from mindpixel.core.errors import Expired, NotFound
from mindpixel.core.text import clean_line
from mindpixel.corpus.models import Pool
from mindpixel.db import sql
from mindpixel.mist.models import LIFETIME, Battery, Machine, Result
from mindpixel.people.models import Person


def get_battery(battery_id: str) -> Battery:
    if found := sql.first(Battery, "SELECT * FROM mist_battery WHERE id = %s", [clean_line(battery_id)]):
        return found
    with suppress(ValueError):
        if (
            len(battery_id) == 30
            and datetime.strptime(battery_id[:6], "%y%m%d").date() <= (timezone.now() - LIFETIME).date()
        ):
            raise expired_error()
    raise NotFound("There is no battery with this id.")


def expired_error() -> Expired:
    return Expired("This battery is more than 7 days old. Draw a new one.")


def result_of(battery: Battery) -> Result | None:
    return getattr(battery, "result", None)


def question_ids(battery: Battery) -> list[int]:
    return [item.question_id for item in battery.mindpixels if item.question_id]


def get_unfinished_battery(person: Person) -> Battery | None:
    if not person.pk:
        return None
    started = person.batteries.filter(by_hand=True, result=None, created_at__gt=timezone.now() - LIFETIME)
    return started.order_by("created_at").last()


def open_sealed_battery_id(machine: Machine) -> str | None:
    waiting = machine.batteries.filter(
        pool=Pool.SEALED, retrial_of=None, result=None, created_at__gte=timezone.now() - LIFETIME
    )
    return waiting.values_list("pk", flat=True).first()
