"""The new columns allow NULL, so that SQLite adds them without remaking the table and dropping its triggers."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0005_plain_names'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='question',
            name='corrected_to',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.question'),
        ),
        migrations.AddField(
            model_name='question',
            name='former_language',
            field=models.CharField(help_text='The code, such as zh-cn, that an older version stored for it.', max_length=24, null=True),
        ),
        migrations.AddField(
            model_name='question',
            name='withdrawn_at',
            field=models.DateTimeField(help_text='Set when its author withdrew or replaced it.', null=True),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('public', True)), fields=['language', 'id'], name='question_language'),
        ),
        migrations.AddIndex(
            model_name='seenquestion',
            index=models.Index(fields=['question'], name='seen_question'),
        ),
    ]
