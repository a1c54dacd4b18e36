"""Stores whether anybody is in a room, and whether a seated player has left its match."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lobby", "0004_accounts")]

    operations = [
        migrations.AddField("room", "occupied", models.BooleanField(editable=False, null=True)),
        migrations.AddField("seat", "out", models.BooleanField(db_default=False, editable=False)),
    ]
