"""Reviews of ended matches, and the queue of those that are still to be worked out."""

from django.db import models

from lobby.models.base import InternalModel
from lobby.models.matches import Match


class Review(InternalModel):
    """Like a replay, it holds no names."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="review")
    moves = models.JSONField()


class ReviewJob(InternalModel):
    """A review that has been asked for. The row is deleted when the review is stored."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    asker = models.CharField(max_length=60)  # It is an account or, for a stranger, an address.
    due_at = models.DateTimeField()  # Workers take the earliest job first, even before this time.
    lease = models.CharField(max_length=32, blank=True)  # Each claim has a new random one.
    leased_until = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)  # These two count moves.
    total = models.PositiveIntegerField(null=True)
    failure_key = models.CharField(max_length=50, blank=True)
