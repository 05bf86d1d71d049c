"""Add up the trial batteries that were counted under each language's several codes."""

from collections import Counter
from typing import Any

from django.db import migrations

from mindpixel.core.languages import canonical_code


def merge_trial_languages(apps: Any, schema_editor: Any) -> None:
    usages = apps.get_model("mist", "TrialUsage").objects
    totals: Counter[str] = Counter()
    for code, batteries in usages.values_list("language", "batteries"):
        totals[canonical_code(code)] += batteries
    usages.exclude(language__in=list(totals)).delete()
    for language, batteries in totals.items():
        usages.update_or_create(language=language, defaults={"batteries": batteries})


class Migration(migrations.Migration):
    dependencies = [("mist", "0007_probabilities_and_pairs")]
    operations = [migrations.RunPython(merge_trial_languages, migrations.RunPython.noop)]
