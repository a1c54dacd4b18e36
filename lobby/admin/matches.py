"""Matches and their results in the admin site."""

from datetime import UTC, datetime
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.core.room.commands import AbortMatch
from lobby.accounts.names import name_key
from lobby.admin.actions import ActionAdmin
from lobby.admin.base import ReadOnly, RecordAdmin, watch_url
from lobby.admin.commands import RoomAction, send_to_rooms, with_awaited
from lobby.admin.export import export_results
from lobby.admin.log_summaries import Summary
from lobby.admin.search import Choices, GameFilter, StateFilter, name_holds, of_users
from lobby.languages.games import title_of
from lobby.models import Import, Match, Result, Room, User
from lobby.rooms.codes import clean_code
from lobby.states import state_text
from lobby.text import fill, isolated, joined

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def aborts(matches: QuerySet[Match]) -> list[RoomAction]:
    live = matches.filter(ended_at=None).select_related("room").defer("seed")
    return [RoomAction(match, match.room, AbortMatch(match.id)) for match in live if match.room]


class ResultColumns:
    @admin.display(description=_("rating"))
    def rating(self, result: Result) -> str:
        if result.rating_before is None or result.rating_after is None:
            return "-"
        return isolated(f"{result.rating_after} ({result.rating_after - result.rating_before:+})")

    @admin.display(description=_("name"))
    def player(self, result: Result) -> str:
        return isolated(result.shown_name)


class ResultInline(ResultColumns, ReadOnly, admin.TabularInline[Result, Match]):
    model = Result
    fields = ["rank", "player", "user", "seat", "score", "rating"]
    readonly_fields = ["player", "rating"]
    ordering = ["rank", "seat"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        return super().get_queryset(request).select_related("user")


class OriginFilter(admin.SimpleListFilter):
    title = _("origin")
    parameter_name = "origin"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("played", _("Played here")), ("imported", _("Imported"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Match]) -> QuerySet[Match]:
        if not self.value():
            return queryset
        return queryset.filter(origin__isnull=self.value() == "played")


class MatchAdmin(RecordAdmin[Match]):
    list_display = ["id", "game_title", "room", "players", "outcome", "rated", "started_at"]
    list_filter = [
        StateFilter,
        GameFilter,
        OriginFilter,
        "reason",
        "rated",
        "private",
        "started_at",
    ]
    ordering = ["-started_at"]
    sortable_by = ["started_at"]
    search_help_text = _("A match's ID or link, a room's code, or a player's name.")
    fields = [
        "id",
        "game_title",
        "version",
        "chosen_options",
        "room",
        "private",
        "rated",
        "started_at",
        "ended_at",
        "reason",
        "why_aborted",
    ]
    actions = ["abort", "export"]
    ended_field = "ended_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        matches = super().get_queryset(request).defer("seed")
        matches = matches.select_related("room", "origin__owner")
        return matches.prefetch_related("results", "room__seats", "room__commands")

    def get_fields(self, request: HttpRequest, obj: Match | None = None) -> list[Any]:
        live = ["outcome", "seated"] if obj and not obj.ended_at else []
        imported = ["outcome"] if hasattr(obj, "origin") else []
        return [*live, *imported, *super().get_fields(request, obj)]

    def get_inlines(self, request: HttpRequest, obj: Match | None) -> list[Any]:
        return [ResultInline] if obj and obj.ended_at else []

    def get_view_on_site_url(self, obj: Match | None = None) -> str | None:
        if obj is None:
            return None
        return obj.get_absolute_url() if obj.ended_at else watch_url(obj.room)

    @admin.display(description=_("players, best first"))
    def players(self, match: Match) -> str:
        if not match.ended_at:
            return self.seated(match)
        results = sorted(match.results.all(), key=lambda result: (result.rank or 0, result.seat))
        return joined(result.shown_name for result in results)

    @admin.display(description=_("players"))
    def seated(self, match: Match) -> str:
        """A live match has no results yet, so its players are those who sit in its room."""
        return joined(seat.name for seat in match.room.seats.all()) if match.room else ""

    @admin.display(description=_("outcome"))
    def outcome(self, match: Match) -> str:
        if hasattr(match, "origin"):
            sentence = gettext("%(reason)s, imported by %(name)s")
            return fill(sentence, reason=state_text(match.reason), name=match.origin.owner)
        if match.ended_at:
            return state_text(match.reason)
        return with_awaited(gettext("live"), match.room)

    @admin.display(description=_("detail"))
    def why_aborted(self, match: Match) -> str:
        return match.detail

    def matching(self, typed: str) -> Q:
        users = User.objects.filter(name_holds(typed))
        playing = Match.objects.filter(ended_at=None, room__seats__user__in=users)
        played = of_users(typed, Result, "user", "match")
        imported = of_users(typed, Import, "owner", "match")
        return _identified_by(typed) | Q(pk__in=playing.values("pk")) | played | imported

    def describe(self, record: Match) -> str:
        return fill(_("Match %(id)s, with every player's result in it."), id=record.id)

    def actions_for(self, request: HttpRequest, record: Match) -> list[str]:
        if hasattr(record, "origin"):
            return []
        return ["export" if record.ended_at else "abort"]

    def has_export_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.get_model_admin(Result).has_view_permission(request)

    @admin.action(description=_("Abort"), permissions=["operate"])
    def abort(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        send_to_rooms(self, request, aborts(matches), Summary.ABORTED)

    @admin.action(description=_("Export results as CSV"), permissions=["export"])
    def export(self, request: HttpRequest, matches: QuerySet[Match]) -> HttpResponseBase:
        chosen = Exists(matches.filter(pk=OuterRef("match")))
        return export_results(request, Result.objects.filter(chosen))


class ResultGameFilter(GameFilter):
    parameter_name = "match__game"


class ResultAdmin(ResultColumns, ReadOnly, ActionAdmin[Result]):
    list_display = ["player", "match", "game", "place", "points", "rating", "reason", "started_at"]
    list_filter = [ResultGameFilter, "match__reason", "match__rated", "match__started_at"]
    ordering = ["-match__started_at", "seat"]  # The match comes first, as every filter is on it.
    sortable_by = ["started_at"]
    search_help_text = MatchAdmin.search_help_text
    fields = [
        "player",
        "user",
        "bot",
        "match",
        "game",
        "seat",
        "place",
        "points",
        "rating",
        "reason",
    ]
    actions = ["export"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        # This is always true, but it makes SQLite walk the matches' index and not sort all results.
        results = super().get_queryset(request).filter(match__started_at__gt=LONG_AGO)
        results = results.filter(match__origin=None)  # An imported match counts for nobody.
        return results.select_related("match").defer("match__seed")

    @admin.display(description=_("rank"))
    def place(self, result: Result) -> str:
        return state_text("aborted") if result.rank is None else str(result.rank)

    @admin.display(description=_("score"))
    def points(self, result: Result) -> str:
        return "-" if result.rank is None else isolated(result.score)

    @admin.display(description=_("game"))
    def game(self, result: Result) -> str:
        return title_of(result.match.game)

    @admin.display(description=_("outcome"))
    def reason(self, result: Result) -> str:
        return state_text(result.match.reason)

    @admin.display(description=_("started at"), ordering="match__started_at")
    def started_at(self, result: Result) -> datetime:
        return result.match.started_at

    def matching(self, typed: str) -> Q:
        identified = Match.objects.filter(_identified_by(typed))
        return Q(match__in=identified) | of_users(typed, Result, "user")

    def actions_for(self, request: HttpRequest, record: Result) -> list[str]:
        return ["export"]

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export(self, request: HttpRequest, results: QuerySet[Result]) -> HttpResponseBase:
        return export_results(request, results)


def _identified_by(typed: str) -> Q:
    """Find matches by their own ID or link, or by their room's code or link."""
    match_id = name_key(typed).rpartition("/matches/")[2].partition("/")[0]
    return Q(id=match_id) | Q(room__in=Room.objects.filter(code=clean_code(typed)))
