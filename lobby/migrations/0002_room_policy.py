"""Gives rooms a policy, types their commands, joins the heartbeats, and renames several tables."""

from collections.abc import Callable
from typing import Any

from django.db import migrations, models

COMMANDS: dict[str, Callable[[Any], object]] = {
    "close": lambda row: {"type": "close_room"},
    "abort": lambda row: {"type": "abort_match", "match": row.match},
    "remove": lambda row: {"type": "remove_user", "user": row.user},
    "withdraw": lambda row: {"type": "unseat_user", "user": row.user},
    "excuse": lambda row: {"type": "unseat_user", "user": row.user, "unless_playing": True},
}
DETAILS = {
    "An administrator closed the room.": "closed_by_admin",
    "Only bots were left, so the room has closed.": "closed_only_bots",
    "Nobody was playing, so the room has closed.": "closed_idle",
    "Everybody left.": "everybody_left",
    "An administrator stopped the match.": "stopped_by_admin",
    "A fault in the game's rules stopped the match.": "rules_failed",
    "The game's rules changed while this match was being played.": "rules_changed",
    "The match could not be rebuilt from its journal.": "match_not_rebuilt",
    "The room could not be rebuilt.": "room_not_rebuilt",
    "The game was removed from this site.": "game_removed",
}


def convert_rows(apps: Any, editor: Any) -> None:
    rooms, matches = (apps.get_model("lobby", name).objects for name in ("Room", "Match"))
    rooms.filter(pk__in=matches.values("room")).update(started=True)
    # A room whose owner was deleted has no owner either, but it is private or has an address.
    # Unless it had a rated match, a room of the queue's may be a drop-in room, and gets its wait.
    queue = {"origin": "queue", "reserved": False, "empty_ms": 40_000}
    rooms.filter(owner=None, private=False, address="").update(stored_policy=queue)
    reserved = {"origin": "queue", "reserved": True, "start": "arrival", "empty_ms": 0}
    were_rated = rooms.filter(pk__in=matches.filter(rated=True).values("room"))
    were_rated.update(stored_policy=reserved | {"rated": True})
    for room in rooms.filter(reserved=True):
        rated = room.seats.count() > 1 and not room.seats.exclude(user__is_guest=False).exists()
        rooms.filter(pk=room.pk).update(stored_policy=reserved | {"rated": rated})
    for row in apps.get_model("lobby", "RoomCommand").objects.all():
        row.data = COMMANDS[row.kind](row)
        row.save()
    for sentence, key in DETAILS.items():
        matches.filter(detail_key=sentence).update(detail_key=key)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending.


class Migration(migrations.Migration):
    dependencies = [("lobby", "0001_initial")]

    operations = [
        migrations.RenameModel("Career", "PlayerStats"),
        migrations.RenameModel("Order", "RoomCommand"),
        migrations.RenameModel("Reel", "ReplayChunk"),
        migrations.RenameModel("Strike", "RateLimitHit"),
        migrations.RenameModel("Switches", "SiteSettings"),
        migrations.RenameField("match", "detail", "detail_key"),
        migrations.RenameField("room", "marks", "command_offsets"),
        migrations.RenameField("room", "stranded_at", "game_missing_since"),
        migrations.AlterField("match", "detail_key", models.CharField(blank=True, max_length=200)),
        migrations.AlterField(
            "playerstats",
            "user",
            models.ForeignKey("lobby.User", models.CASCADE, related_name="stats"),
        ),
        migrations.AlterField(
            "replaychunk",
            "match",
            models.ForeignKey("lobby.Match", models.CASCADE, related_name="replay_chunks"),
        ),
        migrations.AlterField(
            "roomcommand",
            "room",
            models.ForeignKey("lobby.Room", models.CASCADE, related_name="commands"),
        ),
        migrations.AlterField("room", "game_missing_since", models.DateTimeField(null=True)),
        migrations.AlterModelOptions(
            "sitesettings",
            {
                "default_permissions": (),
                "permissions": [(f"{v}_switches", f"Can {v} switches") for v in ("view", "change")],
                "verbose_name": "switches",
                "verbose_name_plural": "switches",
            },
        ),
        migrations.DeleteModel("Presence"),
        migrations.AddField("process", "users", models.JSONField(default=list)),
        migrations.AddField("process", "strangers", models.PositiveIntegerField(default=0)),
        migrations.AddField(
            "room", "stored_policy", models.JSONField(default=dict, editable=False)
        ),
        migrations.AddField(
            "room",
            "started",
            models.BooleanField(default=False, help_text="Its first match has begun."),
        ),
        migrations.AddField("roomcommand", "data", models.JSONField(default=dict)),
        migrations.RunPython(convert_rows),
        migrations.RemoveField("room", "reserved"),
        *(migrations.RemoveField("roomcommand", name) for name in ("kind", "match", "user")),
        migrations.CreateModel(
            "MissedEnding",
            [
                (
                    "id",
                    models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False),
                ),
                ("match", models.ForeignKey("lobby.Match", models.CASCADE, related_name="+")),
                ("listener", models.CharField(max_length=50)),
            ],
            {"default_permissions": ()},
        ),
    ]
