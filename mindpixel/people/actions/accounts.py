"""Creating accounts, and changing their passwords and recovery codes.

Accounts need no mail server. Each has a recovery code, which is shown once and resets a lost password.
"""

import re

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person, normalize_username
from mindpixel.people.rules.tokens import hash_secret, new_code, normalize_code

_VALID_NAME = re.compile(r"\w[\w.@+-]{0,39}")
RECOVERY_CODE_GROUPS = 4
RECOVERY_CODE_GROUP_LENGTH = 5


def sign_up(*, guest: Person, name: str, password: str) -> tuple[Person, str]:
    """Turn a guest into an account that keeps all they did. Return the account and its recovery code."""
    if guest.username:
        raise Conflict("You already have an account.")
    name = _clean_name(name)
    password_hash = _validate_and_hash_password(password)
    try:
        with transaction.atomic():
            person = get_or_create_guest(guest)
            code = _new_recovery_code()
            updated = Person.objects.filter(pk=person.pk, username=None).update(
                username=name, guest_key=None, password=password_hash, recovery_hash=_hash_recovery_code(code)
            )
    except IntegrityError:
        raise Conflict("That name is taken. Choose another, or sign in if it is yours.") from None
    if not updated:
        raise Conflict("You have just made an account on another page. Sign in to it.")
    return Person.objects.get(pk=person.pk), code


def recover_account(*, name: str, code: str, password: str) -> tuple[Person, str]:
    """Set a new password with a recovery code, which works once. Return the account and its new code."""
    password_hash = _validate_and_hash_password(password)
    next_code = _new_recovery_code()
    account = Person.objects.filter(username=normalize_username(name), is_active=True)
    # One statement checks the code and replaces it, so that two requests cannot both use it.
    updated = account.filter(recovery_hash=_hash_recovery_code(code)).update(
        password=password_hash, recovery_hash=_hash_recovery_code(next_code)
    )
    if not updated:
        raise Forbidden("That name and recovery code do not match.")
    return account.get(), next_code


def change_password(*, account: Person, password: str, new_password: str) -> None:
    """Replace the account's password, given its current one. Its recovery code stays the same."""
    _require_password(account, password)
    account.password = _validate_and_hash_password(new_password)
    account.save(update_fields=["password"])


def replace_recovery_code(*, account: Person, password: str) -> str:
    """Return a new recovery code for the account, given its password. The old code stops working."""
    _require_password(account, password)
    code = _new_recovery_code()
    Person.objects.filter(pk=account.pk).update(recovery_hash=_hash_recovery_code(code))
    return code


def create_or_reset_account(*, name: str, password: str, operator: bool) -> tuple[Person, str]:
    """Create an account or reset its password. Return the account and its new recovery code.

    This checks no permission, so only the command line may call it.
    """
    code = _new_recovery_code()
    fields = {
        "password": _validate_and_hash_password(password),
        "recovery_hash": _hash_recovery_code(code),
        "is_active": True,
    }
    if operator:
        fields |= {"is_staff": True, "is_superuser": True}
    account, _ = Person.objects.update_or_create(username=_clean_name(name), defaults=fields)
    return account, code


def _require_password(account: Person, password: str) -> None:
    if not account.check_password(password):
        raise Forbidden("That is not your current password, so nothing was changed.")


def _clean_name(name: str) -> str:
    name = normalize_username(name)
    if not _VALID_NAME.fullmatch(name):
        raise Refusal("A name has 1 to 40 letters or digits, with no spaces. It may also hold . @ + - _")
    return name


def _validate_and_hash_password(password: str) -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from None
    return make_password(password)


def _new_recovery_code() -> str:
    return "-".join(new_code(RECOVERY_CODE_GROUP_LENGTH) for _ in range(RECOVERY_CODE_GROUPS))


def _hash_recovery_code(code: str) -> str:
    return hash_secret(normalize_code(code))
