"""Finding machines."""

from mindpixel.core.errors import Unauthenticated
from mindpixel.mist.models import Machine
from mindpixel.people.rules.tokens import hash_secret


def get_machine_by_key(key: str) -> Machine:
    """Return the machine that has this API key, unless its owner's account is closed."""
    machines = Machine.objects.select_related("owner").filter(
        key_hash=hash_secret(key), owner__is_active=True
    )
    if machine := machines.first():
        return machine
    raise Unauthenticated(
        "This machine key is unknown or revoked. Get one at /machines/, or send none for the practice pool.",
        code="invalid_key",
    )
