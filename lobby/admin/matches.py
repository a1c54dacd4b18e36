"""Matches and their results in the admin site."""

from datetime import datetime

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from lobby.admin.base import (
    InUseFilter,
    ReadOnly,
    RecordAdmin,
    SearchedAdmin,
    code_holds,
    player_is,
)
from lobby.models import Match, Result
from lobby.names import name_key


class ResultInline(ReadOnly, admin.TabularInline[Result, Match]):
    model = Result
    fields = ["rank", "name", "user", "seat", "score"]
    ordering = ["rank", "seat"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        return super().get_queryset(request).select_related("user")


class MatchAdmin(RecordAdmin[Match]):
    list_display = ["id", "game", "room", "players", "reason", "started_at"]
    list_filter = [InUseFilter, "game", "reason", "private", "started_at"]
    list_select_related = ["room"]
    ordering = ["-started_at"]
    search_help_text = _("A match's ID or link, a room's code, or a player's name.")
    fields = [
        "id",
        "game",
        "version",
        "options",
        "room",
        "private",
        "started_at",
        "ended_at",
        "reason",
        "detail",
    ]
    inlines = [ResultInline]
    ended_field = "ended_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return super().get_queryset(request).defer("seed").prefetch_related("results")

    @admin.display(description=_("players, best first"))
    def players(self, match: Match) -> str:
        results = sorted(match.results.all(), key=lambda result: (result.rank or 0, result.seat))
        # Isolated, or two right-to-left names in a row would swap places.
        return format_html_join(", ", "<bdi>{}</bdi>", ([result.name] for result in results))

    def matching(self, typed: str) -> Q:
        played = Q(pk__in=Result.objects.filter(player_is(typed)).values("match"))
        return _id_holds("id", typed) | code_holds("room__code", typed) | played

    def describe(self, record: Match) -> str:
        return _("Match %(id)s, with every player's result in it.") % {"id": record.id}


class ResultAdmin(ReadOnly, SearchedAdmin[Result]):
    list_display = ["name", "match", "game", "rank", "score", "reason", "ended_at"]
    list_filter = ["match__game", "match__reason", "rank", "match__ended_at"]
    search_help_text = MatchAdmin.search_help_text
    fields = ["name", "user", "match", "game", "seat", "rank", "score", "reason", "ended_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        return super().get_queryset(request).select_related("match").defer("match__seed")

    @admin.display(description=_("game"), ordering="match__game")
    def game(self, result: Result) -> str:
        return result.match.game

    @admin.display(description=_("reason"), ordering="match__reason")
    def reason(self, result: Result) -> str:
        return result.match.reason

    @admin.display(description=_("ended at"), ordering="match__ended_at")
    def ended_at(self, result: Result) -> datetime | None:
        return result.match.ended_at

    def matching(self, typed: str) -> Q:
        in_room = code_holds("match__room__code", typed)
        return _id_holds("match__id", typed) | in_room | player_is(typed)


def _id_holds(field: str, typed: str) -> Q:
    match_id = name_key(typed).rpartition("/matches/")[2].partition("/")[0]
    return Q((f"{field}__icontains", match_id)) if match_id else Q(pk__in=[])
