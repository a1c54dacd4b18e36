"""Each user's record and rating in each game."""

from django.conf import settings
from django.db import models

from lobby.models.base import InternalModel

FIRST_RATING = 1500
ESTABLISHED_AFTER = 10  # A rating is provisional until `weighted_matches` reaches this.


class PlayerStats(InternalModel):
    """Sums up a user's results in one game, so that no page has to count them."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="stats")
    game = models.CharField(max_length=50)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    rated_matches = models.PositiveIntegerField(default=0)
    # This is `mu`, on the scale that people see.
    rating = models.IntegerField(default=FIRST_RATING)
    mu = models.FloatField(null=True)  # Both are None until the first rated match.
    sigma = models.FloatField(null=True)
    # A rated match against a recent rival adds less than 1 to this.
    weighted_matches = models.FloatField(default=0)
    provisional = models.BooleanField(default=True)
    meetings = models.JSONField(default=list)  # These are the last few `skill.Meeting`s.

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="one_career_a_game")]
        indexes = [
            models.Index(
                # Ranking reads only these.
                fields=["game", "provisional", "-rating", "user", "rated_matches"],
                condition=models.Q(rated_matches__gt=0),
                name="leaderboard",
            )
        ]
