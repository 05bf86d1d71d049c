from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0009_pairs'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('pair__isnull', False)), fields=['pair'], name='question_other_half'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('corrected_to__isnull', False)), fields=['corrected_to'], name='question_corrected_to'),
        ),
    ]
