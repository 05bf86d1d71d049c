"""When a battery is too old to answer."""

from datetime import datetime

from django.utils import timezone

from mindpixel.core.errors import Expired
from mindpixel.mist.models import BATTERY_ID_LENGTH, BATTERY_LIFETIME, ID_DATE_FORMAT, ID_DATE_LENGTH, Battery


def is_expired(battery: Battery) -> bool:
    return timezone.now() > battery.expires_at


def is_expired_id(battery_id: str) -> bool:
    """Return whether this could be the id of an expired battery, going by the date that it starts with."""
    if len(battery_id) != BATTERY_ID_LENGTH:
        return False
    try:
        drawn_on = datetime.strptime(battery_id[:ID_DATE_LENGTH], ID_DATE_FORMAT).date()
    except ValueError:
        return False
    return drawn_on <= (timezone.now() - BATTERY_LIFETIME).date()


def expired_error() -> Expired:
    return Expired(f"This battery is more than {BATTERY_LIFETIME.days} days old. Draw a new one.")
