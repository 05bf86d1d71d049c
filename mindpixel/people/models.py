"""People, the browsers that they share, their rate limits, and the forms that they have just sent."""

import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone

from mindpixel.core.normalization import normalize

PSEUDONYM_LENGTH = 20
# Text of this length never normalizes to a name of 40 characters, so anything longer can be cut off.
MAX_TYPED_NAME_LENGTH = 200


def new_pseudonym() -> str:
    """Return a random name under which a person's votes can be published."""
    # The first letter stops a spreadsheet from reading the pseudonym as a number.
    return "p" + secrets.token_hex(PSEUDONYM_LENGTH)[: PSEUDONYM_LENGTH - 1]


def normalize_username(name: str) -> str:
    """Return the name as it is stored. That is lower case, because phones add capitals by themselves."""
    return normalize("NFKC", name.strip()[:MAX_TYPED_NAME_LENGTH]).strip().lower()


class PersonManager(BaseUserManager["Person"]):
    """Normalizes the name when Django signs someone in or runs `createsuperuser`."""

    def get_by_natural_key(self, username: str | None) -> "Person":
        return self.get(username=normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None = None) -> "Person":
        person = self.model(username=normalize_username(username), is_staff=True, is_superuser=True)
        person.set_password(password)
        person.save()
        return person


class Person(AbstractBaseUser, PermissionsMixin):
    """A guest, an account, or only a pseudonym that holds votes.

    A guest has a `guest_key`, which is the hash of the token in their cookie. An account has a `username`. An
    imported voter or a deleted person has neither.
    """

    username = models.CharField("name", max_length=40, unique=True, null=True, blank=True)
    guest_key = models.CharField(max_length=64, unique=True, null=True, editable=False)
    pseudonym = models.CharField(max_length=PSEUDONYM_LENGTH, unique=True, default=new_pseudonym)
    recovery_hash = models.CharField(max_length=64, blank=True, editable=False)
    is_staff = models.BooleanField("moderator", default=False)
    is_active = models.BooleanField("can sign in", default=True)
    banned = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[PersonManager] = PersonManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.username or f"guest {self.pseudonym[:8]}"


class EarlierGuest(models.Model):
    """A guest who has passed a shared browser on, and can come back. Its first guest needs no row."""

    browser_key = models.CharField(max_length=64, help_text="The hash of the first guest's token.")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    number = models.IntegerField(help_text="Their place among the browser's guests, from 2.")
    token = models.BinaryField(help_text="Their cookie's token, encrypted with the first guest's.")

    class Meta:
        constraints = [models.UniqueConstraint(name="once_on_a_browser", fields=["browser_key", "person"])]

    def __str__(self) -> str:
        return f"Person {self.number}"


class RateLimitCounter(models.Model):
    """How much of one rate limit a person, a machine or an address has used in the current period."""

    key = models.CharField(
        max_length=32, primary_key=True, help_text="A keyed hash of the limit and its holder."
    )
    used = models.BigIntegerField()
    resets_at = models.BigIntegerField(help_text="Unix time.")

    class Meta:
        db_table = "people_allowance"

    def __str__(self) -> str:
        return self.key


class Submission(models.Model):
    """A form that was sent, with the response that it gets if it is sent again."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of the whole form.")
    response = models.BinaryField(
        null=True, help_text="Encrypted. It is null while the view runs, and empty once it was erased."
    )
    replay_until = models.DateTimeField(help_text="Until then, a repeat gets the response.")
    expires_at = models.DateTimeField(help_text="Until then, a repeat does not act.")

    def __str__(self) -> str:
        return self.key
