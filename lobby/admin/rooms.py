"""Rooms and their seats in the admin site."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.core.room.commands import CloseRoom, RemoveUser
from lobby.admin.actions import answers, only_one
from lobby.admin.base import ReadOnly, RecordAdmin
from lobby.admin.forms import WhoForm
from lobby.admin.search import GameFilter, StateFilter, of_users
from lobby.admin.users import may_moderate
from lobby.models import Match, Room, Seat
from lobby.rooms.codes import clean_code


class SeatInline(ReadOnly, admin.TabularInline[Seat, Room]):
    model = Seat
    fields = ["number", "name", "user", "bot", "colour", "ready"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # Whoever may see the room may see its seats.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return super().get_queryset(request).select_related("user")


class RoomAdmin(RecordAdmin[Room]):
    list_display = ["code", "game", "state", "owner", "players", "spectators", "private", "opened"]
    list_filter = [StateFilter, GameFilter, "phase", "private", "created_at"]
    ordering = ["-pk"]
    sortable_by = ["code", "opened"]
    search_help_text = _("A room's code or link, or the name of its owner or a player.")
    fields = [
        "code",
        "game",
        "options",
        "state",
        "private",
        "owner",
        "spectators",
        "barred",
        "worker",
        "created_at",
        "closed_at",
    ]
    inlines = [SeatInline]
    actions = ["remove", "abort", "close"]
    ended_field = "closed_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return super().get_queryset(request).select_related("owner")

    @admin.display(description=_("state"))
    def state(self, room: Room) -> str:
        return gettext("closed") if room.closed_at else room.phase

    @admin.display(description=_("opened"), ordering="pk")
    def opened(self, room: Room) -> object:
        return room.created_at

    def matching(self, typed: str) -> Q:
        people = of_users(typed, Room, "owner") | of_users(typed, Seat, "user", "room")
        return Q(code=clean_code(typed)) | people

    def describe(self, record: Room) -> str:
        return _("Room %(code)s. Its matches and results are kept.") % {"code": record.code}

    def actions_for(self, request: HttpRequest, record: Room) -> list[str]:
        if record.closed_at:
            return []
        has_match = record.matches.filter(ended_at=None).exists()
        return ["remove", "abort", "close"] if has_match else ["remove", "close"]

    def has_abort_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("lobby.change_match")

    @admin.action(description=_("Close"), permissions=["operate"])
    def close(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        still_open = rooms.filter(closed_at=None)
        self.carry_out(request, still_open, lambda room: room.send(CloseRoom()), gettext("Closed"))

    @admin.action(description=_("Abort the match"), permissions=["abort"])
    def abort(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        matches: Any = self.admin_site.get_model_admin(Match)
        matches.abort(request, matches.get_queryset(request).filter(room__in=rooms))

    @admin.action(description=_("Remove somebody…"), permissions=["operate"])
    def remove(self, request: HttpRequest, rooms: QuerySet[Room]) -> HttpResponse | None:
        room, form = only_one(rooms), WhoForm(answers(request))
        if form.is_valid() and not may_moderate(request, form.cleaned_data["name"]):
            form.add_error("name", gettext("Only a superuser can act on staff."))
        if not form.is_valid():
            seated = room.seats.exclude(user=None).values_list("name", flat=True)
            form.fields["name"].widget.attrs["list"] = "suggestions"
            return self.ask(request, room, gettext("Remove somebody"), form, suggestions=seated)
        user = form.cleaned_data["name"]
        summary = gettext("Removed “%(name)s” from the room") % {"name": user}
        still_open = rooms.filter(closed_at=None)
        self.carry_out(request, still_open, lambda room: room.send(RemoveUser(user.pk)), summary)
        return None
