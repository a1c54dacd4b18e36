"""Each user's record and rating in each game."""

from django.conf import settings
from django.db import models

FIRST_RATING = 1500


class Career(models.Model):
    """Sums up results, so that no page has to count them."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="careers")
    game = models.CharField(max_length=50)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    rated_matches = models.PositiveIntegerField(default=0)
    rating = models.IntegerField(default=FIRST_RATING)  # `mu`, on the scale that people see
    mu = models.FloatField(null=True)  # None until the first rated match
    sigma = models.FloatField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="one_career_a_game")]
        indexes = [
            models.Index(
                fields=["game", "-rating", "user", "rated_matches"],  # all that ranking reads
                condition=models.Q(rated_matches__gt=0),
                name="leaderboard",
            )
        ]

    def __str__(self) -> str:
        return f"career in {self.game}"
