"""Challenges, and whom each user has blocked from sending them."""

from typing import get_args

from django.db import models

from games.core.room.records import ChallengeOutcome
from lobby.models.base import InternalModel
from lobby.models.rooms import Room
from lobby.models.users import User


class Challenge(InternalModel):
    """A challenge is a room, whose owner sent it. This row keeps what outlasts the room's seats."""

    room = models.OneToOneField(Room, models.CASCADE, primary_key=True, related_name="challenge")
    invited = models.ManyToManyField(User, related_name="+")
    sent_at = models.DateTimeField(auto_now_add=True, db_index=True)
    # The room's worker writes these two if the challenge ends without a match.
    outcome = models.CharField(
        max_length=10, blank=True, choices=[(each, each) for each in get_args(ChallengeOutcome)]
    )
    declined_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    dismissed = models.BooleanField(default=False)  # If true, its sender has seen the outcome.


class Block(InternalModel):
    user = models.ForeignKey(User, models.CASCADE, related_name="blocks")
    blocked = models.ForeignKey(User, models.CASCADE, related_name="blocks_against")

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["user", "blocked"], name="blocked_once")]
