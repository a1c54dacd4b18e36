from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0009_teams"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("finished", "finished"),
                    ("agreed", "agreed"),
                    ("resigned", "resigned"),
                    ("timeout", "timeout"),
                    ("abandoned", "abandoned"),
                    ("stopped", "stopped"),
                    ("aborted", "aborted"),
                ],
                max_length=10,
            ),
        ),
    ]
