"""Rooms, who sits in them, and the workers that hold them."""

from typing import get_args

from django.conf import settings
from django.db import models
from django.urls import reverse

from games.core.protocol import Phase


class Worker(models.Model):
    """A running worker. Its leases last as long as this row, which others delete once it is old."""

    name = models.CharField(max_length=100, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class RoomQuerySet(models.QuerySet["Room"]):
    def open(self) -> "RoomQuerySet":
        return self.filter(closed_at=None)

    def listed(self) -> "RoomQuerySet":
        """The rooms that anybody may know of, newest first."""
        return self.open().filter(private=False).order_by("-pk")


class Room(models.Model):
    code = models.CharField(max_length=16, unique=True)
    game = models.CharField(max_length=50)
    options = models.JSONField(default=dict)
    private = models.BooleanField(default=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="rooms"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, db_index=True)

    # Written only by the worker that holds the lease.
    phase = models.CharField(
        max_length=10, default="waiting", choices=[(phase, phase) for phase in get_args(Phase)]
    )
    players = models.PositiveIntegerField(default=0)
    spectators = models.PositiveIntegerField(default=0)

    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="rooms")
    epoch = models.PositiveIntegerField(default=0, help_text="Rises with each new lease.")

    objects = RoomQuerySet.as_manager()

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def socket_path(self) -> str:
        return f"/ws/{self.game}/{self.code}/"


class Seat(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    name = models.CharField(max_length=150)
    bot = models.CharField(max_length=10, blank=True, help_text="The level, if it is a bot.")
    colour = models.CharField(max_length=30)
    ready = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_to_a_seat")]

    def __str__(self) -> str:
        return f"seat {self.number}: {self.name}"
