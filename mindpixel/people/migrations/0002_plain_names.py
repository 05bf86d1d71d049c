"""Give models and fields plainer names in Python. Their tables and columns keep their names."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("people", "0001_initial")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Allowance", "people_allowance"),
                migrations.RenameModel("Allowance", "RateLimitCounter"),
            ]
        )
    ]
