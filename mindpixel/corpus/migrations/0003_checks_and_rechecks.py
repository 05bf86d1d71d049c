from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0002_search'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='question',
            name='trusted_answer',
            field=models.BooleanField(help_text='The answer that its imported and private-site votes settle by themselves.', null=True),
        ),
        migrations.AddField(
            model_name='seen',
            name='answer_shown',
            field=models.BooleanField(default=True, help_text='False if they saw only its text.'),
        ),
        migrations.AlterField(
            model_name='question',
            name='queue',
            field=models.SmallIntegerField(choices=[(1, 'contributed, or disputed by the votes so far'), (2, 'imported without an answer'), (3, 'Provisional'), (4, 'imported as sealed'), (5, 'decided, and dealt now and then so that it can be overturned')], null=True),
        ),
        migrations.AlterField(
            model_name='vote',
            name='expected',
            field=models.BooleanField(help_text="The anchor's answer, if this vote was a check.", null=True),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('queue', 5)), fields=['language', 'fingerprint'], name='question_recheck'),
        ),
    ]
