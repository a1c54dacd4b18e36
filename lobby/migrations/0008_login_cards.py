"""Adds the cards that log pupils in."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0007_events"),
    ]

    operations = [
        migrations.CreateModel(
            name="LoginCard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, null=True, unique=True)),
                ("listed_key", models.TextField(editable=False)),
                (
                    "issued_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="issued at"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="card",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="pupil",
                    ),
                ),
            ],
            options={
                "verbose_name": "login card",
                "verbose_name_plural": "login cards",
                "default_permissions": (),
            },
        ),
    ]
