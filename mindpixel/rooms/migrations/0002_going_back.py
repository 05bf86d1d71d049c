from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('rooms', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='seat',
            name='steps_back',
            field=models.IntegerField(default=0, help_text='How many of the answers Back has gone past.'),
        ),
        migrations.AddField(
            model_name='seat',
            name='unsent_comment',
            field=models.TextField(blank=True, help_text='Typed at the first open item, before going back.'),
        ),
    ]
