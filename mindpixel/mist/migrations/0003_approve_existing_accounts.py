"""Bring stored rows in line with approvals, revoked keys and the rule for people's first tests."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Length, Replace
from django.utils import timezone


def approve_existing_accounts(apps: Any, schema_editor: Any) -> None:
    Approval, now = apps.get_model("mist", "Approval"), timezone.now()
    accounts = apps.get_model("people", "Person").objects.exclude(username=None).values_list("pk", flat=True)
    Approval.objects.bulk_create([Approval(person_id=pk, approved_at=now) for pk in accounts], batch_size=500)


def record_keys(apps: Any, schema_editor: Any) -> None:
    """Take each battery to have been drawn with its machine's present key."""
    keys = apps.get_model("mist", "Machine").objects.filter(pk=OuterRef("machine")).values("key_hash")
    apps.get_model("mist", "Battery").objects.exclude(machine=None).update(key_hash=Subquery(keys))


def leave_out_short_and_repeated_tests(apps: Any, schema_editor: Any) -> None:
    unfit = Q(size__lt=20) | Q(battery__same_as__isnull=False) | Q(battery__retrial_of__isnull=False)
    skipped = F("size") - Length(Replace("readings", Value("-"), output_field=TextField()))
    results = apps.get_model("mist", "Result").objects.alias(twice_skipped=2 * skipped)
    results.filter(unfit | Q(twice_skipped__gt=F("size")), first=True).update(first=False)


class Migration(migrations.Migration):
    dependencies = [("mist", "0002_approvals_and_revoked_keys")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (approve_existing_accounts, record_keys, leave_out_short_and_repeated_tests)
    ]
