"""Each user's record and rating in each game."""

from django.conf import settings
from django.db import models

from lobby.models.base import InternalModel

FIRST_RATING = 1500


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

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="one_career_a_game")]
        indexes = [
            models.Index(
                fields=["game", "-rating", "user", "rated_matches"],  # Ranking reads only these.
                condition=models.Q(rated_matches__gt=0),
                name="leaderboard",
            )
        ]
