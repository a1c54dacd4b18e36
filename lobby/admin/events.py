"""Events in the admin site. Every change goes through the host's own controls."""

import re
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext, npgettext
from django.utils.translation import gettext_lazy as _

from games.core.room.commands import CloseRoom
from lobby.admin.actions import ActionAdmin, answers
from lobby.admin.base import Deletion, GameColumns
from lobby.admin.editing import EditAdmin, EditForm
from lobby.admin.forms import CloseForm
from lobby.admin.log_summaries import Summary
from lobby.admin.search import Choices, GameFilter, of_users
from lobby.events import controls
from lobby.events.creating import clean_title, clean_wait
from lobby.events.crosstable import Crosstable
from lobby.events.listing import with_progress
from lobby.form_fields import checked
from lobby.models import Event, Member
from lobby.rooms.codes import clean_code
from lobby.states import state_text
from lobby.text import fill, isolated

EDITABLE = ["title", "listed", "locked", "chat", "wait_seconds"]


class EventForm(EditForm):
    def clean_title(self) -> str:
        return checked(clean_title, self.cleaned_data["title"])

    def clean_wait_seconds(self) -> int:
        return checked(clean_wait, self.cleaned_data["wait_seconds"])


class OpenFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("live", _("Open")), ("over", _("Finished"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        is_open = Q(pk__in=Event.objects.open())
        if not self.value():
            return queryset
        return queryset.filter(is_open if self.value() == "live" else ~is_open)


class EventAdmin(GameColumns, ActionAdmin[Event], EditAdmin[Event]):
    form = EventForm
    list_display = [
        "name",
        "code",
        "format",
        "game_title",
        "stage",
        "host",
        "size",
        "listed",
        "made",
    ]
    list_filter = [OpenFilter, "format", GameFilter, "listed", "rated", "created_at"]
    ordering = ["-pk"]
    sortable_by = ["made"]
    search_help_text = _("An event's code, link or title, or the name of its host or a member.")
    readonly_fields = [
        "code",
        "stage",
        "format",
        "game_title",
        "chosen_options",
        "rated",
        "planned_rounds",
        "host",
        "cohosts",
        "admits",
        "created_at",
        "finished_at",
    ]
    fields = [*EDITABLE, *readonly_fields]
    actions = ["unlist", "finish"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return with_progress(Event.objects.all()).select_related("host").order_by(*self.ordering)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # The site's own form checks that the game fits.

    def get_view_on_site_url(self, obj: Event | None = None) -> str | None:
        return reverse("event_results", args=[obj.code]) if obj else None

    @admin.display(description=_("title"))
    def name(self, event: Event) -> str:
        return isolated(event.title)

    @admin.display(description=_("state"))
    def stage(self, event: Any) -> str:
        return state_text(event.state(round_is_on=event.round_is_on))

    @admin.display(description=_("members"))
    def size(self, event: Any) -> int:
        return int(event.taking_part)

    @admin.display(description=_("admits"))
    def admits(self, event: Event) -> str:
        if not event.for_group:
            return gettext("anybody who has its code")
        return event.group.name if event.group else gettext("nobody new, as its group was deleted")

    @admin.display(description=_("created"), ordering="pk")
    def made(self, event: Event) -> object:
        return event.created_at

    def matching(self, typed: str) -> Q:
        people = of_users(typed, Event, "host") | of_users(typed, Member, "user", "event")
        # On SQLite, `icontains` would ignore case only in ASCII.
        return Q(code=clean_code(typed)) | Q(title__iregex=re.escape(typed.strip())) | people

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        table = Crosstable(context["original"])
        context |= {"members": [*table.standings, *table.removed], "rounds": table.rounds}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Event, form: Any, change: bool) -> None:
        edits = {name: form.cleaned_data[name] for name in form.changed_data}
        wait = edits.pop("wait_seconds", None)
        controls.change_settings(obj, controls.Settings(wait=wait, **edits))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        words = gettext(
            "“%(title)s”, with its standings. Its open rooms are closed, which aborts their "
            "matches. Ended matches and ratings are kept."
        )
        events = [fill(words, title=event) for event in objs]
        return events, {str(self.opts.verbose_name_plural): len(events)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Event) -> None:
        with transaction.atomic():
            with obj.changing(even_if_finished=True):  # No round can start once this has the lock.
                obj.rooms().send(CloseRoom())
            obj.pairings.all().delete()  # Workers too lock pairings before members.
            obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> None:
        for event in queryset:
            self.delete_model(request, event)

    def actions_for(self, request: HttpRequest, record: Event) -> list[str]:
        applies = {"unlist": record.listed, "finish": record.state() != "finished"}
        return [action for action in applies if applies[action]]

    @admin.action(description=_("Unlist"), permissions=["change"])
    def unlist(self, request: HttpRequest, events: QuerySet[Event]) -> None:
        def unlist_one(event: Event) -> None:
            controls.change_settings(event, controls.Settings(listed=False))

        self.carry_out(request, events.filter(listed=True), unlist_one, Summary.UNLISTED)

    @admin.action(description=_("Finish…"), permissions=["change"])
    def finish(self, request: HttpRequest, events: QuerySet[Event]) -> HttpResponse | None:
        still_open = list(events.filter(pk__in=Event.objects.open()))
        newest = max((event.pk for event in still_open), default=0)
        form = CloseForm(answers(request), initial={"newest": newest})
        if still_open and not form.is_valid():
            title = npgettext("title", "Finish the event", "Finish these events", len(still_open))
            warning = gettext(
                "Matches that are still on are decided by their present scores. A finished event "
                "cannot be reopened."
            )
            return self.ask(request, still_open, title, form, warning=warning)
        if form.is_valid():
            newest = form.cleaned_data["newest"] or newest
        asked_about = [event for event in still_open if event.pk <= newest]
        self.carry_out(request, asked_about, controls.finish, Summary.FINISHED)
        return None
