"""Have the worker recount the questions whose status the rules for checks, rechecks and sealing change."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def queue_recounts(apps: Any, schema_editor: Any) -> None:
    now = schema_editor.connection.ops.adapt_datetimefield_value(timezone.now())
    schema_editor.execute(
        """INSERT INTO corpus_owed (question_id, created_at) SELECT id, %s FROM corpus_question
        WHERE "yes" + "no" + unsure > 0 OR pool = 'sealed' OR marked_answer IS NOT NULL ORDER BY id""",
        [now],
    )


class Migration(migrations.Migration):
    dependencies = [("corpus", "0003_checks_and_rechecks")]
    operations = [migrations.RunPython(queue_recounts, migrations.RunPython.noop)]
