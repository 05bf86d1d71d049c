"""Accounts. They need no mail server: a recovery code, shown once, resets a lost password."""

import re

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person, normalize_username
from mindpixel.people.rules.tokens import clean_code, hash_secret, new_code

_NAME = re.compile(r"\w[\w.@+-]{0,39}")


def sign_up(*, guest: Person, name: str, password: str) -> tuple[Person, str]:
    """Turn a guest into an account that keeps all they did. Returns it with its recovery code."""
    if guest.username:
        raise Conflict("You already have an account.")
    name, hashed = _clean_name(name), _hash_password(password)
    try:
        with transaction.atomic():
            person = get_or_create_guest(guest)
            code = _new_recovery_code()
            Person.objects.filter(pk=person.pk).update(
                username=name, guest_key=None, password=hashed, recovery_hash=_hash_code(code)
            )
    except IntegrityError:
        raise Conflict("That name is taken. Choose another.") from None
    return Person.objects.get(pk=person.pk), code


def recover(*, name: str, code: str, password: str) -> tuple[Person, str]:
    """Set a new password. The code is used up, and a new one is returned."""
    hashed, next_code = _hash_password(password), _new_recovery_code()
    account = Person.objects.filter(username=normalize_username(name), is_active=True)
    if not account.filter(recovery_hash=_hash_code(code)).update(
        password=hashed, recovery_hash=_hash_code(next_code)
    ):
        raise Forbidden("That name and recovery code do not match.")
    return account.get(), next_code


def set_account(*, name: str, password: str, operator: bool) -> tuple[Person, str]:
    """Make an account or reset its password, for whoever has the site's terminal."""
    code = _new_recovery_code()
    fields = {"password": _hash_password(password), "recovery_hash": _hash_code(code), "is_active": True}
    if operator:
        fields |= {"is_staff": True, "is_superuser": True}
    return Person.objects.update_or_create(username=_clean_name(name), defaults=fields)[0], code


def _clean_name(name: str) -> str:
    name = normalize_username(name)
    if not _NAME.fullmatch(name):
        raise Refusal("A name has 1 to 40 letters or digits, with no spaces. It may also hold . @ + - _")
    return name


def _hash_password(password: str) -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from None
    return make_password(password)


def _new_recovery_code() -> str:
    return "-".join(new_code(5) for _ in range(4))


def _hash_code(code: str) -> str:
    return hash_secret(clean_code(code))
