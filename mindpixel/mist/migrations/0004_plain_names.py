"""Give models and fields plainer names in Python. Their tables and columns keep their names."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mist", "0003_approve_existing_accounts")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("Entry", "looks", "score_updates"),
                migrations.AlterField(
                    "Entry",
                    "score_updates",
                    models.IntegerField(
                        db_column="looks", default=0, help_text="Times that its score has changed."
                    ),
                ),
                migrations.RemoveIndex("Result", "result_people"),
                migrations.RenameField("Result", "first", "in_baseline"),
                migrations.AlterField(
                    "Result",
                    "in_baseline",
                    models.BooleanField(
                        db_column="first",
                        default=False,
                        help_text="A person's first test, if it was closed-book and long enough.",
                    ),
                ),
                migrations.AddIndex(
                    "Result",
                    models.Index(
                        name="result_people", fields=["created_at"], condition=models.Q(in_baseline=True)
                    ),
                ),
            ]
        )
    ]
