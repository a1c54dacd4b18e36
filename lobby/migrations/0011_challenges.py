import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0010_agreed_draws"),
    ]

    operations = [
        migrations.AddField(
            model_name="process",
            name="browsing",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="challenges",
            field=models.CharField(
                choices=[
                    ("everybody", "Everybody"),
                    ("accounts", "Accounts, but not guests"),
                    ("nobody", "Nobody"),
                ],
                db_default="everybody",
                default="everybody",
                max_length=10,
                verbose_name="who may send challenges",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="online_list",
            field=models.CharField(
                choices=[
                    ("everybody", "Everybody"),
                    ("accounts", "Accounts, but not guests"),
                    ("nobody", "Nobody"),
                ],
                db_default="everybody",
                default="everybody",
                max_length=10,
                verbose_name="who may see the list of who is online",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="challenges_from",
            field=models.CharField(
                choices=[
                    ("everybody", "Everybody"),
                    ("accounts", "Accounts, but not guests"),
                    ("nobody", "Nobody"),
                ],
                db_default="everybody",
                default="everybody",
                max_length=10,
                verbose_name="who may challenge me",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_hidden",
            field=models.BooleanField(
                db_default=False,
                default=False,
                verbose_name="hide me from the list of who is online",
            ),
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "room",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="challenge",
                        serialize=False,
                        to="lobby.room",
                    ),
                ),
                ("sent_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("declined", "declined"),
                            ("withdrawn", "withdrawn"),
                            ("expired", "expired"),
                            ("called_off", "called_off"),
                        ],
                        max_length=10,
                    ),
                ),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "declined_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("invited", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "blocked",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks_against",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("user", "blocked"), name="blocked_once")
                ],
            },
        ),
    ]
