"""Give models and fields plainer names in Python. Their tables and columns keep their names."""

from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_recount")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Owed", "corpus_owed"),
                migrations.RenameModel("Owed", "PendingRecount"),
                migrations.AlterModelTable("Figure", "corpus_figure"),
                migrations.RenameModel("Figure", "CachedValue"),
                migrations.AlterModelTable("Seen", "corpus_seen"),
                migrations.RenameModel("Seen", "SeenQuestion"),
                migrations.RenameField("CachedValue", "rest_until", "next_rebuild_at"),
                migrations.AlterField(
                    "CachedValue",
                    "next_rebuild_at",
                    models.DateTimeField(db_column="rest_until", default=timezone.now),
                ),
            ]
        )
    ]
