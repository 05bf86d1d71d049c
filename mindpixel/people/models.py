import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone

from mindpixel.core.normalization import normalize

PSEUDONYM_LENGTH = 20
# No text of this length folds to a name of 40 characters, so the rest of a longer one need not be read.
MAX_TYPED_NAME_LENGTH = 200


def new_pseudonym() -> str:
    # The letter keeps spreadsheets from taking it for a number.
    return "p" + secrets.token_hex(PSEUDONYM_LENGTH)[: PSEUDONYM_LENGTH - 1]


def normalize_username(name: str) -> str:
    """Names are kept in lower case, because phones capitalise them unasked."""
    return normalize("NFKC", name.strip()[:MAX_TYPED_NAME_LENGTH]).strip().lower()


class PersonManager(BaseUserManager["Person"]):
    def get_by_natural_key(self, username: str | None) -> "Person":
        return self.get(username=normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None = None) -> "Person":
        person = self.model(username=normalize_username(username), is_staff=True, is_superuser=True)
        person.set_password(password)
        person.save()
        return person


class Person(AbstractBaseUser, PermissionsMixin):
    """A guest (with a `guest_key`), an account (with a `username`), or only a pseudonym for votes."""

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


class RateLimitCounter(models.Model):
    """How much of one rate limit one holder has used."""

    key = models.CharField(
        max_length=32, primary_key=True, help_text="A keyed hash of the limit and its holder."
    )
    used = models.BigIntegerField()
    resets_at = models.BigIntegerField(help_text="Unix time.")

    class Meta:
        db_table = "people_allowance"

    def __str__(self) -> str:
        return self.key
