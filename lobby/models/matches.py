"""Matches, their journals, results and replays."""

from typing import cast, get_args

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from games import Game, registry
from games.core.contract import Level
from games.core.match.journal import Entry, Setup, read_pages
from games.core.messages import Message
from games.core.protocol import Departure, Reason, Standing
from lobby.languages.games import game_text
from lobby.models.base import InternalModel
from lobby.models.rooms import Room
from lobby.states import state_choices
from lobby.text import fill, shown_name

DELETED_NAME = "(deleted)"  # No account can have this name, as it holds brackets.
UNFINISHED = "unfinished"  # Only an imported match has this reason.


class MatchQuerySet(models.QuerySet["Match"]):
    def ended(self) -> "MatchQuerySet":
        return self.exclude(ended_at=None)


class Match(models.Model):
    id = models.CharField(_("ID"), max_length=16, primary_key=True)
    room = models.ForeignKey(
        Room, models.SET_NULL, null=True, related_name="matches", verbose_name=_("room")
    )
    game = models.CharField(max_length=50)
    version = models.PositiveIntegerField(_("version"), help_text=_("Of the game's rules."))
    options = models.JSONField(default=dict)
    private = models.BooleanField(
        _("private"), default=False
    )  # It is copied, as a match may outlive its room.
    rated = models.BooleanField(_("rated"), default=False)
    # These are by seat. A player whose account is deleted during the match is rated by them.
    opening_ratings = models.JSONField(default=dict, editable=False)
    seed = models.BinaryField()  # It determines every card, so it is never shown or logged.
    started_at = models.DateTimeField(_("started at"), auto_now_add=True, db_index=True)
    ended_at = models.DateTimeField(_("ended at"), null=True, db_index=True)
    reason = models.CharField(
        _("reason"),
        max_length=10,
        blank=True,
        choices=state_choices([*get_args(Reason), UNFINISHED]),
    )
    detail_key = models.CharField(max_length=200, blank=True)
    tick_rate = models.PositiveIntegerField(null=True)  # A turn game has none.
    pages_written = models.PositiveIntegerField(default=0)  # A lost journal page shows by this.
    tries = models.PositiveIntegerField(default=0, help_text="Failed attempts to rebuild it.")
    # If it was played on from a position of another match, these say where. That may be deleted.
    source = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    source_turn = models.PositiveIntegerField(null=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.id])

    @property
    def detail(self) -> str:
        """Why the match was aborted, if it was."""
        message = Message.__members__.get(self.detail_key.upper())
        return gettext(message.sentence) if message else self.detail_key

    @property
    def setup(self) -> Setup:
        return Setup(self.id, bytes(self.seed), self.options)

    def has_whole_journal(self) -> bool:
        """`prune` deletes a journal's pages in steps, so a part may be left."""
        return self.journal.count() >= max(1, self.pages_written)

    def setup_under(self, rules: type[Game]) -> Setup | None:
        """Return the setup with which these rules play the journal again, or None if they cannot.

        An option that the game has gained since has its default.
        """
        options = rules.with_defaults(self.options)
        fits = self.version == rules.version and self.options.items() <= options.items()
        return Setup(self.id, bytes(self.seed), options) if fits else None

    def entries(self) -> list[Entry]:
        """Return the journal, which is empty once it has been pruned."""
        return read_pages(map(bytes, self.journal.order_by("pk").values_list("entries", flat=True)))

    def players(self) -> list[dict[str, object]]:
        return [
            {"seat": each.seat, "name": each.name, "colour": each.colour, "bot": bool(each.bot)}
            for each in self.results.order_by("seat")
        ]

    def departures(self) -> list[Departure]:
        results = sorted(self.results.all(), key=lambda each: each.seat)
        return [Departure(each.seat, cast(Reason, each.left)) for each in results if each.left]

    def standings(self) -> list[Standing]:
        """This and `departures` sort in Python, so that they can use prefetched results."""
        standings = [
            Standing(r.seat, r.name, r.rank, r.score, r.team)
            for r in self.results.all()
            if r.rank is not None
        ]
        return sorted(standings, key=lambda each: (each.rank, each.seat))


class JournalPage(InternalModel):
    """The entries of one commit. A match's pages, in order, are its journal."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="journal")
    entries = models.BinaryField()  # They hold hidden moves, so they are never shown or logged.


class StartingPosition(InternalModel):
    """Every match of the room plays on from here. See `SavedPosition`."""

    room = models.OneToOneField(Room, models.CASCADE, primary_key=True, related_name="position")
    source = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    turn = models.PositiveIntegerField()
    version = models.PositiveIntegerField()
    seed = models.BinaryField()  # This and the line are secret, as a match's seed and journal are.
    line = models.BinaryField()


class ReplayChunk(InternalModel):
    """Some frames of a replay, stored while the match is played. See `lobby.results.replays`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="replay_chunks")
    frames = models.PositiveIntegerField()
    data = models.BinaryField()  # It holds secrets, so it is never shown or logged.


class Replay(InternalModel):
    """The end of a replay, which follows its chunks. A short replay has no chunks.

    A replay holds no names, so that a rename or a deletion changes only the results.
    """

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="replay")
    format = models.PositiveSmallIntegerField()
    data = models.BinaryField()


class MissedEnding(InternalModel):
    """A listener failed when it was told of this match's end, and has to be told again."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    listener = models.CharField(max_length=50)


class Result(models.Model):
    match = models.ForeignKey(
        Match, models.CASCADE, related_name="results", verbose_name=_("match")
    )
    seat = models.PositiveIntegerField(_("seat"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="results",
        verbose_name=_("user"),
    )
    name = models.CharField(_("name"), max_length=150)
    bot = models.CharField(
        _("bot"),
        max_length=10,
        blank=True,
        choices=state_choices(get_args(Level)),
        help_text=_("The level, if it is a bot."),
    )
    colour = models.CharField(max_length=30)
    rank = models.PositiveIntegerField(
        _("rank"), null=True, help_text=_("None if the match was aborted.")
    )
    score = models.BigIntegerField(_("score"))
    team = models.PositiveIntegerField(null=True, help_text="In a game with teams, from 0.")
    left = models.CharField(max_length=10, blank=True, help_text="Why they left before the end.")
    rating_before = models.IntegerField(null=True)
    rating_after = models.IntegerField(null=True)

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        constraints = [models.UniqueConstraint(fields=["match", "seat"], name="one_result_a_seat")]
        indexes = [
            models.Index(fields=["user", "id"], name="history"),
            models.Index(
                fields=["user", "id"],
                condition=models.Q(rating_after__isnull=False),
                name="rated_history",
            ),
        ]

    def __str__(self) -> str:
        return fill(_("%(name)s in %(match)s"), name=self.shown_name, match=self.match_id)

    @property
    def shown_name(self) -> str:
        """An imported record may not have named its players."""
        game = None if self.user_id or self.bot else registry.installed().get(self.match.game)
        is_default = game and game.notation and self.name in game.notation.default_names
        return game_text(self.name, self.match.game) if is_default else shown_name(self.name)

    @property
    def departure(self) -> str:
        """A word or two on why the player did not see the match out, or else nothing."""
        words = {"resigned": gettext("resigned"), "timeout": gettext("timed out")}
        game = registry.installed().get(self.match.game)
        if game and getattr(game.rules, "drop_in", False):
            words = {}  # Anybody may leave such a round, and that is no defeat.
        return self.left and words.get(self.left, pgettext("state of a player", "left"))

    @property
    def team_letter(self) -> str:
        """Pages call the teams A, B and so on."""
        return "" if self.team is None else chr(ord("A") + self.team)

    @property
    def rating_change(self) -> str | None:
        if self.rating_before is None or self.rating_after is None:
            return None
        return f"{self.rating_after - self.rating_before:+}".replace("-", "\N{MINUS SIGN}")
