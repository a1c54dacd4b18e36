"""Searches and filters that several lists share."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games import registry
from lobby.accounts.names import name_key
from lobby.languages.games import title_of
from lobby.models import User

MANY = 3000  # Fewer rows than this are quicker to fetch and sort than to find by walking a list.

Choices = list[tuple[str, StrOrPromise]]


def name_holds(typed: str) -> Q:
    key = name_key(typed)
    return Q(key__contains=key) if key else Q(pk__in=[])


def of_users(typed: str, model: type[Model], field: str, parent: str = "") -> Q:
    """Find the rows whose `field` is a user with the text in their name, or those rows' parents.

    SQLite would fetch and sort them all, however many there are. So when they are many, the
    condition is put in a form that makes it walk the list and stop once it has a page.
    """
    users, rows = User.objects.filter(name_holds(typed)), model._default_manager.order_by()
    fetched = Q((f"{field}__in", users))
    if not rows.filter(fetched)[MANY:].exists():
        return Q(pk__in=rows.filter(fetched).values(parent)) if parent else fetched
    met = Exists(users.filter(pk=OuterRef(field)))
    return Q(Exists(rows.filter(met, **{parent: OuterRef("pk")})) if parent else met)


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        self.ended_field = model_admin.ended_field
        return [("live", _("Live")), ("over", _("Over"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(**{f"{self.ended_field}__isnull": self.value() == "live"})


class GameFilter(admin.SimpleListFilter):
    """Offers the installed games. Django's own filter would read every row for its choices."""

    title = _("game")
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(slug, title_of(slug)) for slug in registry.installed()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(Q((self.parameter_name, self.value()))) if self.value() else queryset
