"""The list of login cards in the admin site, where they are renewed."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext, ngettext, pgettext
from django.utils.translation import gettext_lazy as _

from lobby.admin import printing, roster
from lobby.admin.actions import ActionAdmin, answers
from lobby.admin.base import ReadOnly
from lobby.admin.log_summaries import Summary
from lobby.admin.search import Choices, name_holds
from lobby.models import LoginCard, User
from lobby.roster import cards
from lobby.roster.files import MAX_NAMES
from lobby.text import joined


class GroupFilter(admin.SimpleListFilter):
    title = _("group")
    parameter_name = "group"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        groups = Group.objects.filter(user__card__isnull=False).distinct().order_by("name")
        return [(str(group.pk), group.name) for group in groups]

    def has_output(self) -> bool:
        return True  # Django would otherwise ignore a group that has no cards, and list them all.

    def queryset(self, request: HttpRequest, queryset: QuerySet[LoginCard]) -> QuerySet[LoginCard]:
        if self.value() is None:
            return queryset
        offered = [key for key, _name in self.lookup_choices if key == self.value()]
        return queryset.filter(user__groups__in=offered)


class CardAdmin(ReadOnly, ActionAdmin[LoginCard]):
    list_display = ["pupil", "groups", "state", "issued_at", "last_login"]
    fields = ["pupil", "groups", "state", "issued_at", "last_login"]
    list_filter = [GroupFilter]
    ordering = ["user__key"]
    search_help_text = _("A name, or part of one.")
    actions = ["renew"]

    @admin.display(description=_("pupil"))
    def pupil(self, card: LoginCard) -> str:
        return card.user.username

    @admin.display(description=_("groups"))
    def groups(self, card: LoginCard) -> str:
        return joined(group.name for group in card.user.groups.all())

    @admin.display(description=_("state"))
    def state(self, card: LoginCard) -> str:
        if not card.user.is_active:
            return gettext("banned")
        return pgettext("a card", "works") if card.digest else pgettext("a card", "ended")

    @admin.display(description=_("last login"))
    def last_login(self, card: LoginCard) -> object:
        return card.user.last_login or "-"

    def get_queryset(self, request: HttpRequest) -> QuerySet[LoginCard]:
        return cards.usable().select_related("user").prefetch_related("user__groups")

    def matching(self, typed: str) -> Q:
        return Q(user__in=User.objects.filter(name_holds(typed)))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("lobby.view_user") or self.has_operate_permission(request)

    def has_operate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("lobby.change_user")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perms(["lobby.add_user", "lobby.change_user"])

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(printing.print_cards)
        return [path("print/<slug:page>/", view, name="print_cards"), *super().get_urls()]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return roster.import_list(request)

    def actions_for(self, request: HttpRequest, record: LoginCard) -> list[str]:
        return ["renew"]

    @admin.action(description=_("Renew and print…"), permissions=["operate"])
    def renew(self, request: HttpRequest, chosen: QuerySet[LoginCard]) -> HttpResponse:
        records = list(chosen[: MAX_NAMES + 1])
        if not 1 <= len(records) <= MAX_NAMES:
            raise ValidationError(
                ngettext("Choose 1 to %(limit)d card.", "Choose 1 to %(limit)d cards.", MAX_NAMES)
                % {"limit": MAX_NAMES}
            )
        if answers(request) is None:
            warning = gettext(
                "The old cards stop working, and these pupils are logged out everywhere. Any "
                "password or token of theirs ends too. They keep their matches and ratings."
            )
            title = gettext("Renew the cards")
            return self.ask(request, records, title, forms.Form(), warning=warning)
        batch = cards.renew(records)
        users: Any = [card.user for card in records]
        LogEntry.objects.log_actions(request.user.pk, users, CHANGE, f"{Summary.RENEWED}.")  # type: ignore[arg-type]
        return printing.show_cards(request, batch)
