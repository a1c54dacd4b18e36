"""What the admin pages share: kept secrets, read-only records and careful deletion."""

import re
from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from lobby.codes import clean_code
from lobby.names import name_key, tidy_name

M = TypeVar("M", bound=Model)

SECRETS = {"seed", "journal", "password", "digest"}


def code_holds(field: str, typed: str) -> Q:
    code = clean_code(typed)
    return Q((f"{field}__contains", code)) if code else Q(pk__in=[])


def player_is(typed: str) -> Q:
    """Seats or results by the account's name, or by the name they were played under."""
    # A pattern, because SQLite's icontains knows the case of ASCII letters only.
    return Q(user__key__contains=name_key(typed)) | Q(name__iregex=re.escape(tidy_name(typed)))


class InUseFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        self.ended_field = model_admin.ended_field
        return [("live", _("Live")), ("over", _("Over"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> QuerySet[M]:
        if not self.value():
            return queryset
        return queryset.filter(**{f"{self.ended_field}__isnull": self.value() == "live"})


class SearchedAdmin(admin.ModelAdmin[M]):
    """A list whose search takes the text whole, as names and codes may hold spaces."""

    search_fields = ["pk"]  # only makes Django show the search box

    def matching(self, typed: str) -> Q:
        raise NotImplementedError

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        return queryset.filter(self.matching(search_term)) if search_term else queryset, False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django lets an address filter by any field, which would give a secret away bit by bit.
        is_secret = not SECRETS.isdisjoint(lookup.split("__"))
        return not is_secret and super().lookup_allowed(lookup, value, request)


class ReadOnly:
    """For what the worker writes. It would not notice a change made behind its back."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecordAdmin(ReadOnly, SearchedAdmin[M]):
    """Read-only records that may be deleted once the worker is done with them."""

    ended_field: str  # null while the worker holds the record
    delete_selected_confirmation_template = "admin/delete_selected_records.html"

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        permitted = admin.ModelAdmin.has_delete_permission(self, request, obj)
        return permitted and not (obj and self._in_use(obj))

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        # Django's own would load and list every page of a journal.
        records = [self.describe(record) for record in objs]
        in_use = [str(record) for record in objs if self._in_use(record)]
        return records, {str(self.opts.verbose_name_plural): len(records)}, set(), in_use

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        # "Select all" is a query, and a new record may have joined it since it was checked.
        queryset.exclude(**{self.ended_field: None}).delete()

    def describe(self, record: M) -> str:
        """What deleting the record takes away."""
        raise NotImplementedError

    def _in_use(self, record: M) -> bool:
        return getattr(record, self.ended_field) is None
