"""Registering machines, and their keys. A key is returned once and stored only as a hash."""

import secrets

from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict, Forbidden, NotFound, Refusal
from mindpixel.core.text import clean_line
from mindpixel.mist.models import Machine
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import hash_secret

MAX_MACHINES = 500


def register_machine(*, owner: Person, name: str, version: str) -> tuple[Machine, str]:
    if not owner.username or owner.banned:
        raise Forbidden("Only an account that is not banned can register a machine.")
    name, version = clean_line(name), clean_line(version)
    if not (0 < len(name) <= 60 and 0 < len(version) <= 40):
        raise Refusal("A machine needs a name of up to 60 characters and a version of up to 40.")
    if owner.machines.count() >= MAX_MACHINES:
        raise Conflict(f"An account has at most {MAX_MACHINES} machine versions.")
    try:
        with transaction.atomic():
            machine = Machine.objects.create(owner=owner, name=name, version=version)
            return issue_key(owner=owner, machine_id=machine.pk)
    except IntegrityError:
        raise Conflict(
            "You have registered that name and version. Give it a new key, or a new version."
        ) from None


def issue_key(*, owner: Person, machine_id: int) -> tuple[Machine, str]:
    """It replaces any earlier key."""
    key = f"mpx_{secrets.token_hex(24)}"
    return _set_key(owner, machine_id, key_hash=hash_secret(key), key_hint=key[:8]), key


def revoke_key(*, owner: Person, machine_id: int) -> Machine:
    """Its scores stay, or withdrawing the unlucky versions would pay."""
    return _set_key(owner, machine_id, key_hash=None, key_hint="")


def _set_key(owner: Person, machine_id: int, **fields: str | None) -> Machine:
    machine = Machine.objects.filter(pk=machine_id, owner=owner)
    if not machine.update(**fields):
        raise NotFound("You have no machine with this id.")
    return machine.get()
