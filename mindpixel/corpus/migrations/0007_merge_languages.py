"""Give the questions of each language one code. A question's old code is kept in `former_language`."""

from typing import Any

from django.db import migrations
from django.db.models import F

from mindpixel.core.languages import canonical_code


def merge_languages(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("corpus", "Question").objects
    codes = {code: canonical_code(code) for code in questions.values_list("language", flat=True).distinct()}
    for language in {language for code, language in codes.items() if code != language}:
        spellings = [code for code in codes if codes[code] == language]
        questions.filter(language__in=spellings).update(former_language=F("language"), language=language)
    for cached in apps.get_model("corpus", "CachedValue").objects.filter(name="statistics"):
        cached.value["languages"] = sorted(set(map(canonical_code, cached.value["languages"])))
        cached.save()


class Migration(migrations.Migration):
    dependencies = [("corpus", "0006_corrections_and_languages")]
    operations = [migrations.RunPython(merge_languages, migrations.RunPython.noop)]
