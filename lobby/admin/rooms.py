"""Rooms and their seats in the admin site."""

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from lobby.admin.base import InUseFilter, ReadOnly, RecordAdmin, code_holds, player_is
from lobby.models import Room, Seat
from lobby.names import name_key


class SeatInline(ReadOnly, admin.TabularInline[Seat, Room]):
    model = Seat
    fields = ["number", "name", "user", "bot", "colour", "ready"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return super().get_queryset(request).select_related("user")


class RoomAdmin(RecordAdmin[Room]):
    list_display = [
        "code",
        "is_open",
        "game",
        "phase",
        "owner",
        "players",
        "spectators",
        "private",
        "created_at",
    ]
    list_filter = [InUseFilter, "game", "phase", "private", "created_at"]
    list_select_related = ["owner"]
    search_help_text = _("A room's code or link, or the name of its owner or a player.")
    exclude = ["epoch"]
    readonly_fields = ["created_at"]
    inlines = [SeatInline]
    ended_field = "closed_at"

    @admin.display(description=_("open"), boolean=True)
    def is_open(self, room: Room) -> bool:
        return room.closed_at is None

    def matching(self, typed: str) -> Q:
        seated = Q(pk__in=Seat.objects.filter(player_is(typed)).values("room"))
        return code_holds("code", typed) | Q(owner__key__contains=name_key(typed)) | seated

    def describe(self, record: Room) -> str:
        return _("Room %(code)s. Its matches and results are kept.") % {"code": record.code}
