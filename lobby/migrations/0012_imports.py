import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0011_challenges"),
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
                    ("unfinished", "unfinished"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("tags", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("keywords", models.TextField()),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="origin",
                        to="lobby.match",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "digest"), name="imported_once")
                ],
            },
        ),
    ]
