"""Rooms, with their workers, seats and commands, and the queue's tickets that lead to them."""

from typing import cast, get_args

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games import Options, registry
from games.core.contract import Level
from games.core.protocol import Phase
from games.core.room.commands import AnyRoomCommand
from games.core.room.policy import RoomPolicy
from lobby.models.base import InternalModel
from lobby.models.prepared import Parameter
from lobby.models.users import User
from lobby.states import state_choices
from lobby.text import fill

IN_PLAY = ("countdown", "playing", "paused")
AWAITS_ANSWERS = Q(challenge__isnull=False, started=False, phase="waiting")


class Worker(models.Model):
    """A worker's leases last as long as this row, which other workers delete once it is stale.

    It is apart from `Process`, as a worker that hears no relay lives on but lets its leases go.
    """

    name = models.CharField(_("name"), max_length=100, primary_key=True)
    seen_at = models.DateTimeField()
    stopping = models.BooleanField(db_default=False)  # It is handing its rooms over.

    class Meta:
        verbose_name = _("worker")
        verbose_name_plural = _("workers")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return self.name


class RoomQuerySet(models.QuerySet["Room"]):
    def open(self) -> "RoomQuerySet":
        return self.filter(closed_at=None)

    def playable(self) -> "RoomQuerySet":
        """The open rooms whose game is installed."""
        return self.open().filter(game__in=registry.installed())

    def known_to(self, user: User | Parameter) -> "RoomQuerySet":
        return self.filter(Q(owner=user) | Q(seats__user=user))

    def challenges(self) -> "RoomQuerySet":
        """The rooms of the challenges whose match, or its countdown, has not yet begun."""
        return self.playable().filter(AWAITS_ANSWERS)

    def with_bots(self) -> "RoomQuerySet":
        return self.playable().filter(pk__in=Seat.objects.exclude(bot="").values("room"))

    def listed(self) -> "RoomQuerySet":
        """The rooms that anybody may know of, newest first.

        An event is listed for its rooms, and a challenge is not listed until its match begins.
        """
        public = self.open().filter(private=False, pairing=None)
        return public.filter(Q(challenge=None) | Q(started=True)).order_by("-pk")

    def send(self, command: AnyRoomCommand) -> None:
        data = msgspec.to_builtins(command)
        rooms = self.values_list("pk", flat=True)
        RoomCommand.objects.bulk_create(RoomCommand(room_id=pk, data=data) for pk in rooms)


class Room(models.Model):
    code = models.CharField(_("code"), max_length=16, unique=True)
    game = models.CharField(max_length=50)
    options = models.JSONField(default=dict)
    private = models.BooleanField(_("private"), default=False)
    stored_policy = models.JSONField(default=dict, editable=False)
    controls = models.JSONField(default=dict, editable=False)  # See `HostControls`.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="rooms",
        verbose_name=_("owner"),
    )
    address = models.CharField(
        max_length=50, blank=True, help_text="Its maker's, while it is open."
    )
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    closed_at = models.DateTimeField(_("closed at"), null=True, db_index=True)

    # Only the worker that holds the lease writes the fields from here to `barred`.
    phase = models.CharField(
        _("phase"), max_length=10, default="waiting", choices=state_choices(get_args(Phase))
    )
    players = models.PositiveIntegerField(_("players"), default=0)
    spectators = models.PositiveIntegerField(_("spectators"), default=0)
    occupied = models.BooleanField(null=True, editable=False)  # It is null until somebody enters.
    started = models.BooleanField(default=False, help_text="Its first match has begun.")
    held = models.BooleanField(default=False, help_text="Its owner holds back the next match.")
    locked = models.BooleanField(default=False)
    access = models.JSONField(default=dict, editable=False)  # See the record `AccessChanged`.
    watchers = models.JSONField(default=list, editable=False)  # These are spectators' user IDs.
    command_offsets = models.JSONField(default=dict, editable=False)
    barred = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", blank=True)

    worker = models.ForeignKey(
        Worker, models.SET_NULL, null=True, related_name="rooms", verbose_name=_("worker")
    )
    epoch = models.PositiveIntegerField(default=0, help_text="Rises with each new lease.")
    game_missing_since = models.DateTimeField(null=True)

    objects = RoomQuerySet.as_manager()

    class Meta:
        verbose_name = _("room")
        verbose_name_plural = _("rooms")

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    def send(self, command: AnyRoomCommand) -> None:
        """The room's worker will carry the command out, as soon as the room has a worker."""
        self.commands.create(data=msgspec.to_builtins(command))

    @property
    def policy(self) -> RoomPolicy:
        return msgspec.convert(self.stored_policy, RoomPolicy)

    @property
    def is_playable(self) -> bool:
        return not self.closed_at and self.game in registry.installed()

    @property
    def reserved(self) -> bool:
        return self.policy.reserved and not self.started

    @property
    def socket_path(self) -> str:
        return self.socket_path_of(self.game, self.code)

    @staticmethod
    def socket_path_of(game: str, code: str) -> str:
        return f"/ws/{game}/{code}/"

    @property
    def watch_key(self) -> str:
        """It stands in for a private room's code, which cannot be worked out from it."""
        digest = salted_hmac("playhall.watch", self.code, algorithm="sha256").hexdigest()
        return f"{self.pk}-{digest[:24]}"

    @property
    def watch_url(self) -> str:
        if self.private:
            return reverse("watch_only", args=[self.watch_key])
        return reverse("watch", args=[self.code])

    @property
    def watch_socket_path(self) -> str:
        if self.private:
            return f"/ws/{self.game}/watch/{self.watch_key}/"
        return f"{self.socket_path}?watch"

    @property
    def capacity(self) -> int:
        return self.capacity_of(self.game, self.options, self.stored_policy)

    @staticmethod
    def capacity_of(game: str, options: Options, stored_policy: object) -> int:
        most = registry.capacity(registry.installed()[game].rules, options)
        return msgspec.convert(stored_policy, RoomPolicy).capacity(most)


class Seat(InternalModel):
    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveIntegerField(_("number"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("user")
    )
    name = models.CharField(_("name"), max_length=150)
    bot = models.CharField(
        _("bot"),
        max_length=10,
        blank=True,
        choices=state_choices(get_args(Level)),
        help_text=_("The level, if it is a bot."),
    )
    colour = models.CharField(_("colour"), max_length=30)
    ready = models.BooleanField(_("ready"), default=False)
    out = models.BooleanField(db_default=False, editable=False)  # See `SavedSeat`.

    class Meta(InternalModel.Meta):
        verbose_name = pgettext_lazy("record", "seat")
        verbose_name_plural = pgettext_lazy("record", "seats")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_to_a_seat")]

    def __str__(self) -> str:
        return fill(_("seat %(number)s: %(name)s"), number=self.number, name=self.name)


class RoomCommand(InternalModel):
    """A command that waits for its room's worker, which deletes it once it is carried out."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="commands")
    data = models.JSONField(default=dict)

    @property
    def command(self) -> AnyRoomCommand | None:
        """Return None for a command that a newer version of Playhall has written."""
        try:
            return cast(
                AnyRoomCommand, msgspec.convert(self.data | {"id": self.pk}, AnyRoomCommand)
            )
        except msgspec.ValidationError:
            return None


class Ticket(InternalModel):
    """A user's place in a queue. It is kept until the match begins, in case that is called off."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ticket")
    game = models.CharField(max_length=50)
    rating = models.IntegerField()
    since = models.DateTimeField()
    socket = models.CharField(max_length=20, blank=True)  # It is blank while no socket holds it.
    seen_at = models.DateTimeField()
    room = models.ForeignKey(Room, models.CASCADE, null=True, related_name="tickets")
    matched_at = models.DateTimeField(null=True)
