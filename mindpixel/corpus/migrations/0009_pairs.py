"""The new column allows NULL, so that SQLite adds it without remaking the table and dropping its triggers."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0008_plain_terms'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='question',
            name='pair',
            field=models.ForeignKey(db_index=False, help_text='The other half of its pair, which points back to it.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.question'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('answer', True), ('pair__isnull', False)), fields=['pool', 'language', 'topic', 'pair'], name='question_pair'),
        ),
    ]
