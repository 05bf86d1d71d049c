"""Registering machines, and their keys. A key is returned once and stored only as a hash."""

import secrets

from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict, Forbidden, NotFound, Refusal
from mindpixel.core.text import MAX_MACHINE_NAME_LENGTH, clean_line
from mindpixel.mist.models import MAX_VERSION_LENGTH, Machine
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import hash_secret

MAX_MACHINES = 500
# This much of a key's start is stored, so that its owner can recognize it.
KEY_HINT_LENGTH = 8


def register_machine(*, owner: Person, name: str, version: str) -> tuple[Machine, str]:
    """Register a machine for an account, and return it with its first API key."""
    if not owner.username or owner.banned:
        raise Forbidden("Only an account that is not banned can register a machine.")
    name, version = clean_line(name), clean_line(version)
    if not (0 < len(name) <= MAX_MACHINE_NAME_LENGTH and 0 < len(version) <= MAX_VERSION_LENGTH):
        raise Refusal(
            f"A machine needs a name of up to {MAX_MACHINE_NAME_LENGTH} characters "
            f"and a version of up to {MAX_VERSION_LENGTH}."
        )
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
    """Issue a new API key for the owner's machine, and revoke the old one. Return the machine and the key."""
    key = f"mpx_{secrets.token_hex(24)}"
    machine = _set_key(owner, machine_id, key_hash=hash_secret(key), key_hint=key[:KEY_HINT_LENGTH])
    return machine, key


def revoke_key(*, owner: Person, machine_id: int) -> Machine:
    """Revoke the API key of the owner's machine.

    The machine's scores stay on the leaderboard, or an owner could gain by withdrawing unlucky versions.
    """
    return _set_key(owner, machine_id, key_hash=None, key_hint="")


def _set_key(owner: Person, machine_id: int, *, key_hash: str | None, key_hint: str) -> Machine:
    own_machine = Machine.objects.filter(pk=machine_id, owner=owner)
    if not own_machine.update(key_hash=key_hash, key_hint=key_hint):
        raise NotFound("You have no machine with this id.")
    return own_machine.get()
