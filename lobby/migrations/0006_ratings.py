"""Stores what provisional ratings need, and gives the matches stored so far their tick rates."""

import gzip
import json
from typing import Any

from django.db import migrations, models

from games import registry


def convert_rows(apps: Any, editor: Any) -> None:
    stats, matches, replays = (
        apps.get_model("lobby", name).objects for name in ("PlayerStats", "Match", "Replay")
    )
    stats.update(weighted_matches=models.F("rated_matches"))
    stats.filter(rated_matches__gte=10).update(provisional=False)
    for game in set(matches.values_list("game", flat=True).distinct()):
        its = matches.filter(game=game, tick_rate=None)
        if installed := registry.installed().get(game):
            if rate := getattr(installed.rules, "tick_rate", None):
                its.update(tick_rate=rate)
            continue
        # The rate of a game that is gone shows only in how many ticks its matches had.
        for replay in replays.filter(match__in=its).select_related("match").iterator(100):
            match, lines = replay.match, gzip.decompress(replay.data).splitlines()
            if lines and (ticks := json.loads(lines[-1])[0].get("tick")) is not None:
                seconds = max(1, (match.ended_at - match.started_at).total_seconds())
                matches.filter(pk=match.pk).update(tick_rate=max(1, round(ticks / seconds)))


class Migration(migrations.Migration):
    dependencies = [("lobby", "0005_presence")]

    operations = [
        migrations.AddField(
            "match", "opening_ratings", models.JSONField(default=dict, editable=False)
        ),
        migrations.AddField("playerstats", "meetings", models.JSONField(default=list)),
        migrations.AddField("playerstats", "provisional", models.BooleanField(default=True)),
        migrations.AddField("playerstats", "weighted_matches", models.FloatField(default=0)),
        migrations.RemoveIndex("playerstats", "leaderboard"),
        migrations.AddIndex(
            "playerstats",
            models.Index(
                fields=["game", "provisional", "-rating", "user", "rated_matches"],
                condition=models.Q(rated_matches__gt=0),
                name="leaderboard",
            ),
        ),
        migrations.RunPython(convert_rows),
    ]
