"""Stores what owners decide, who left a match and why, and how many journal pages a match has."""

from typing import Any

from django.db import migrations, models


def convert_rows(apps: Any, editor: Any) -> None:
    rooms, matches = (apps.get_model("lobby", name).objects for name in ("Room", "Match"))
    for match in matches.filter(ended_at=None).annotate(pages=models.Count("journal")):
        matches.filter(pk=match.pk).update(pages_written=match.pages)
    for room in rooms.filter(closed_at=None, stored_policy__origin="queue"):
        why = "guest" if room.stored_policy["reserved"] else "drop_in"
        room.stored_policy |= {"has_owner": False, "why_unrated": why}
        room.save(update_fields=["stored_policy"])


class Migration(migrations.Migration):
    dependencies = [("lobby", "0002_room_policy")]

    operations = [
        migrations.AddField("match", "pages_written", models.PositiveIntegerField(default=0)),
        migrations.AddField("match", "tick_rate", models.PositiveIntegerField(null=True)),
        migrations.AddField(
            "result",
            "left",
            models.CharField(blank=True, help_text="Why they left before the end.", max_length=10),
        ),
        migrations.AddField("room", "access", models.JSONField(default=dict, editable=False)),
        migrations.AddField(
            "room",
            "held",
            models.BooleanField(default=False, help_text="Its owner holds back the next match."),
        ),
        migrations.AddField("room", "locked", models.BooleanField(default=False)),
        migrations.AddField("room", "watchers", models.JSONField(default=list, editable=False)),
        migrations.RunPython(convert_rows),
    ]
