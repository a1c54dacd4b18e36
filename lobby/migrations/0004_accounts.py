"""Stores what each name looks like, the name before a rename, and the answers to recent forms."""

from typing import Any

from django.db import migrations, models

from lobby.accounts.names import skeleton


def add_skeletons(apps: Any, editor: Any) -> None:
    users = apps.get_model("lobby", "User").objects
    for pk, name in list(users.values_list("pk", "username")):
        users.filter(pk=pk).update(skeleton=skeleton(name))


class Migration(migrations.Migration):
    dependencies = [("lobby", "0003_room_controls")]

    operations = [
        migrations.CreateModel(
            "Submission",
            [
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("answer", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
            options={"abstract": False, "default_permissions": ()},
        ),
        *(
            migrations.AddField(
                "user",
                name,
                models.CharField(db_index=True, default="", editable=False, max_length=150),
            )
            for name in ("skeleton", "former_key")
        ),
        migrations.RunPython(add_skeletons),
    ]
