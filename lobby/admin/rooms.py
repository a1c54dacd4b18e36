"""Rooms and their seats in the admin site."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.core.room.commands import AbortMatch, CloseRoom, RemoveUser, UnbarUser
from lobby.admin import forms
from lobby.admin.actions import answers, only_one
from lobby.admin.base import ReadOnly, RecordAdmin, watch_url
from lobby.admin.commands import RoomAction, send_to_rooms, with_awaited
from lobby.admin.log_summaries import Summary
from lobby.admin.matches import aborts
from lobby.admin.search import Choices, GameFilter, StateFilter, of_users
from lobby.admin.users import may_moderate
from lobby.models import Challenge, Match, Room, Seat, User
from lobby.rooms.codes import clean_code
from lobby.states import state_text
from lobby.text import fill, isolated, joined, noted, shown_name


class SeatInline(ReadOnly, admin.TabularInline[Seat, Room]):
    model = Seat
    fields = ["number", "player", "user", "bot", "colour", "ready"]
    readonly_fields = ["player"]

    @admin.display(description=_("name"))
    def player(self, seat: Seat) -> str:
        return isolated(shown_name(seat.name))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # Whoever may see the room may see its seats.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return super().get_queryset(request).select_related("user")


class ChallengeFilter(admin.SimpleListFilter):
    title = _("challenge")
    parameter_name = "challenged"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("any", _("Any challenge")), ("declined", _("Declined"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Room]) -> QuerySet[Room]:
        if self.value() == "declined":
            return queryset.filter(challenge__outcome="declined")
        return queryset.filter(challenge__isnull=False) if self.value() else queryset


class RoomAdmin(RecordAdmin[Room]):
    list_display = [
        "code",
        "game_title",
        "state",
        "owner",
        "players",
        "spectators",
        "private",
        "opened",
    ]
    list_filter = [StateFilter, GameFilter, "phase", "private", ChallengeFilter, "created_at"]
    ordering = ["-pk"]
    sortable_by = ["code", "opened"]
    search_help_text = _("A room's code or link, or the name of its owner or a player.")
    fields = [
        "code",
        "game_title",
        "chosen_options",
        "state",
        "private",
        "owner",
        "challenged",
        "spectators",
        "watching",
        "kept_out",
        "worker",
        "created_at",
        "closed_at",
    ]
    inlines = [SeatInline]
    actions = ["remove", "unbar", "abort", "close"]
    ended_field = "closed_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return super().get_queryset(request).select_related("owner").prefetch_related("commands")

    def get_view_on_site_url(self, obj: Room | None = None) -> str | None:
        return watch_url(obj)

    @admin.display(description=_("state"))
    def state(self, room: Room) -> str:
        return gettext("closed") if room.closed_at else with_awaited(state_text(room.phase), room)

    @admin.display(description=_("logged-in spectators"))
    def watching(self, room: Room) -> str:
        return joined(User.objects.filter(pk__in=room.watchers).order_by("key")) or "-"

    @admin.display(description=_("challenged"))
    def challenged(self, room: Room) -> str:
        if (challenge := Challenge.objects.filter(room=room).first()) is None:
            return "-"
        names = joined(challenge.invited.order_by("key"))
        return noted(names, state_text(challenge.outcome))

    @admin.display(description=_("barred"))
    def kept_out(self, room: Room) -> str:
        return joined(forms.barred_from(room).values()) or "-"

    @admin.display(description=_("opened"), ordering="pk")
    def opened(self, room: Room) -> object:
        return room.created_at

    def matching(self, typed: str) -> Q:
        people = of_users(typed, Room, "owner") | of_users(typed, Seat, "user", "room")
        return Q(code=clean_code(typed)) | people

    def describe(self, record: Room) -> str:
        return fill(_("Room %(code)s. Its matches and results are kept."), code=record.code)

    def actions_for(self, request: HttpRequest, record: Room) -> list[str]:
        if record.closed_at:
            return []
        has_match = record.phase == "countdown" or record.matches.filter(ended_at=None).exists()
        applies = {"remove": True, "unbar": forms.barred_from(record), "abort": has_match}
        return [*(action for action in applies if applies[action]), "close"]

    def has_abort_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("lobby.change_match")

    @admin.action(description=_("Close the room…"), permissions=["operate"])
    def close(self, request: HttpRequest, rooms: QuerySet[Room]) -> HttpResponse | None:
        still_open = list(rooms.filter(closed_at=None))
        newest = max((room.pk for room in still_open), default=0)
        form = forms.CloseForm(answers(request), initial={"newest": newest})
        if still_open and not form.is_valid():
            title = ngettext("Close the room", "Close these rooms", len(still_open))
            warning = gettext(
                "Everybody is sent out, and any match is aborted. A closed room cannot be reopened."
            )
            return self.ask(request, still_open, title, form, warning=warning)
        if form.is_valid():
            newest = form.cleaned_data["newest"] or newest
        closings = [RoomAction(room, room, CloseRoom()) for room in still_open if room.pk <= newest]
        send_to_rooms(self, request, closings, Summary.CLOSED)
        return None

    @admin.action(description=_("Abort the match"), permissions=["abort"])
    def abort(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        # A match is stored only after its countdown. One that starts meanwhile is in both lists.
        counting_down = list(rooms.filter(closed_at=None, phase="countdown"))
        actions = {room: RoomAction(room, room, AbortMatch()) for room in counting_down}
        actions |= {each.room: each for each in aborts(Match.objects.filter(room__in=rooms))}
        send_to_rooms(self, request, actions.values(), Summary.ABORTED)

    @admin.action(description=_("Remove somebody…"), permissions=["operate"])
    def remove(self, request: HttpRequest, rooms: QuerySet[Room]) -> HttpResponse | None:
        room = _one_open(rooms)
        form = forms.RemoveForm(answers(request), room)
        if form.is_valid() and not may_moderate(request, form.cleaned_data["name"]):
            form.add_error("name", gettext("Only a superuser can act on staff."))
        if not form.is_valid():
            title = gettext("Remove somebody")
            return self.ask(request, [room], title, form, suggestions=form.present)
        user = form.cleaned_data["name"]
        summary = Summary.REMOVED % {"name": user}
        send_to_rooms(self, request, [RoomAction(room, room, RemoveUser(user.pk))], summary)
        return None

    @admin.action(description=_("Lift a bar…"), permissions=["operate"])
    def unbar(self, request: HttpRequest, rooms: QuerySet[Room]) -> HttpResponse | None:
        room = _one_open(rooms)
        if not (barred := forms.barred_from(room)):
            raise ValidationError(gettext("Nobody is barred from this room."))
        form = forms.UnbarForm(answers(request), barred)
        chosen = User.objects.filter(pk=form.cleaned_data["user"]) if form.is_valid() else []
        if not all(may_moderate(request, user) for user in chosen):
            form.add_error("user", gettext("Only a superuser can act on staff."))
        if not form.is_valid():
            return self.ask(request, [room], gettext("Lift the bar"), form)
        user = form.cleaned_data["user"]
        summary = Summary.UNBARRED % {"name": barred[user]}
        send_to_rooms(self, request, [RoomAction(room, room, UnbarUser(user))], summary)
        return None


def _one_open(rooms: QuerySet[Room]) -> Room:
    if (room := only_one(rooms)).closed_at:
        raise ValidationError(gettext("This room has closed, so nothing was changed."))
    return room
