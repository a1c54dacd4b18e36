"""Events, with their members, their rounds and each round's pairings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.policy import HostControls
from lobby.models.base import InternalModel
from lobby.models.matches import Match
from lobby.models.prepared import Parameter
from lobby.models.rooms import Room, RoomQuerySet
from lobby.models.users import User

State = Literal["gathering", "playing", "paused", "between", "finished"]

FORMATS = {"party": _("Party"), "swiss": _("Swiss"), "round_robin": _("Round robin")}
IN_EVENT = ("active", "absent")  # Members with these statuses still take part.
MAX_TITLE_LENGTH = 80
DEFAULT_WAIT_SECONDS = 60


class EventQuerySet(models.QuerySet["Event"]):
    def open(self) -> "EventQuerySet":
        """An event that has played its planned rounds has finished by itself.

        That is worked out and not stored, so that workers which end the last two matches at the
        same moment need not agree on who was last.
        """
        unended = Pairing.objects.filter(event=OuterRef("pk")).exclude(stage="ended")
        more = Q(planned_rounds=None) | Q(rounds_started__lt=F("planned_rounds")) | Exists(unended)
        return self.filter(more, finished_at=None)

    def known_to(self, user: User | Parameter) -> "EventQuerySet":
        theirs = Q(user=user)
        joined = Member.objects.filter(theirs).exclude(status="removed").values("event")
        cohosted = Event.cohosts.through.objects.filter(theirs).values("event")
        return self.filter(Q(host=user) | Q(pk__in=joined) | Q(pk__in=cohosted))


class Event(models.Model):
    code = models.CharField(_("code"), max_length=16, unique=True)
    title = models.CharField(_("title"), max_length=MAX_TITLE_LENGTH)
    format = models.CharField(_("format"), max_length=20, choices=FORMATS)
    game = models.CharField(max_length=50, blank=True, help_text="In a party, the first game.")
    options = models.JSONField(default=dict)
    planned_rounds = models.PositiveIntegerField(_("planned rounds"), null=True)
    double = models.BooleanField(default=False, help_text="Each pair meets twice.")
    rated = models.BooleanField(_("rated"), default=False)
    listed = models.BooleanField(
        _("listed"), default=False, help_text=_("If not, its matches are private.")
    )
    # These two are apart, so that deleting the group does not open the event to everybody.
    for_group = models.BooleanField(default=False)
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="+")
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="events_hosted",
        verbose_name=_("host"),
    )
    cohosts = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="events_cohosted", verbose_name=_("co-hosts")
    )

    locked = models.BooleanField(_("locked"), default=False)
    chat = models.BooleanField(_("chat"), default=True)
    paused = models.BooleanField(default=False)
    pause_message = models.TextField(blank=True)
    wait_seconds = models.PositiveIntegerField(_("seconds to wait"), default=DEFAULT_WAIT_SECONDS)
    draft = models.JSONField(null=True, editable=False)  # See `Draft` in lobby/events/summary.py.
    rounds_started = models.PositiveIntegerField(default=0)
    version = models.PositiveIntegerField(default=0, editable=False)  # Sockets watch it.
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True, db_index=True)
    finished_at = models.DateTimeField(
        _("finished at"), null=True, help_text=_("When the host finished it.")
    )

    objects = EventQuerySet.as_manager()

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("event", args=[self.code])

    @property
    def socket_path(self) -> str:
        return f"/ws/hall/events/{self.code}/"  # A game may be called "events", but not "hall".

    @property
    def controls(self) -> HostControls:
        pause = self.pause_message if self.paused else None
        return HostControls(pause, self.chat, self.wait_seconds * 1000)

    def state(self, *, round_is_on: bool | None = None) -> State:
        if round_is_on is None:
            round_is_on = self.pairings.exclude(stage="ended").exists()
        if self.finished_at or (self.rounds_started == self.planned_rounds and not round_is_on):
            return "finished"
        if self.paused:
            return "paused"
        return "playing" if round_is_on else "between" if self.rounds_started else "gathering"

    def host_ids(self) -> list[int | None]:
        return [self.host_id, *self.cohosts.values_list("pk", flat=True)]

    def is_hosted_by(self, user: User) -> bool:
        """Staff who may change events can step in, as the host may have gone."""
        return user.pk in self.host_ids() or (user.is_staff and user.has_perm("lobby.change_event"))

    def rooms(self) -> RoomQuerySet:
        return Room.objects.open().filter(pk__in=self.pairings.values("room"))

    @contextmanager
    def changing(self, *, even_if_finished: bool = False) -> Iterator[None]:
        """Lock the event, read it again, and save it at the end. A refusal changes nothing.

        Workers never take this lock. They lock rooms, and then those rooms' pairings and members,
        so whoever needs several of these must take them in that order too.
        """
        with transaction.atomic():
            try:
                self.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))
            except Event.DoesNotExist:
                raise RefusedError(Message.NO_SUCH_EVENT) from None
            if not even_if_finished and self.state() == "finished":
                raise RefusedError(Message.EVENT_FINISHED)
            yield
            self.version += 1
            self.save()


class Member(InternalModel):
    """Rounds and pairings hold members' keys, so a member who has been paired is never deleted."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships"
    )
    # It is "active", "absent" (did not come to a match, and sits out), "left" or "removed".
    status = models.CharField(max_length=10, default="active")
    paired = models.BooleanField(default=False)  # A bye counts.
    browser = models.CharField(max_length=32, blank=True)  # See lobby/rooms/browsers.py.

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["event", "user"], name="one_membership")]


class Round(InternalModel):
    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    game = models.CharField(max_length=50)
    options = models.JSONField(default=dict)
    byes = models.JSONField(default=list)
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta(InternalModel.Meta):
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_round")]


class Pairing(InternalModel):
    """One room of a round. It outlives the room, which `prune` deletes."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="pairings")
    round = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    room = models.OneToOneField(Room, models.SET_NULL, null=True, related_name="pairing")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    members = models.JSONField()  # They are in seat order.
    teams = models.JSONField(null=True)  # They are by seat, if the game has teams.
    no_shows = models.JSONField(default=list)
    stage = models.CharField(max_length=10, default="waiting")  # Then "playing", and "ended".
    ranks = models.JSONField(null=True)  # They are by seat. A forfeit has no rank.
    corrected = models.BooleanField(default=False)  # If true, the host has set the ranks.
    ranks_before = models.JSONField(null=True)  # These are the ranks that the match itself gave.

    class Meta(InternalModel.Meta):
        ordering = ["round", "number"]
        constraints = [
            models.UniqueConstraint(fields=["event", "round", "number"], name="one_pairing")
        ]
        indexes = [models.Index(fields=["event", "stage"], name="pairing_stages")]
