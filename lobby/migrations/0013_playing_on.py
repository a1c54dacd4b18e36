import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0012_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="lobby.match",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="source_turn",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.CreateModel(
            name="StartingPosition",
            fields=[
                (
                    "room",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="position",
                        serialize=False,
                        to="lobby.room",
                    ),
                ),
                ("turn", models.PositiveIntegerField()),
                ("version", models.PositiveIntegerField()),
                ("seed", models.BinaryField()),
                ("line", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="lobby.match",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
    ]
