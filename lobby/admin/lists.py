"""Lists that stay quick however long they grow, and that take only the filters they offer."""

from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import InvalidPage, Paginator
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from lobby.admin.times import PeriodForm

M = TypeVar("M", bound=Model)

PAGES_AHEAD = 3
LAST_PAGE = 1_000_000
# The filters put these in an address.
COMPARISONS = ("exact", "gte", "lt", "isnull", *PeriodForm.base_fields)


class UncountedList(ChangeList):
    """Looks only a few pages ahead. Django's own list would count every row."""

    has_more = False

    def get_results(self, request: HttpRequest) -> None:
        if not 1 <= self.page_num <= LAST_PAGE:
            raise IncorrectLookupParameters
        horizon = (self.page_num + PAGES_AHEAD) * self.list_per_page
        keys = list(self.queryset.values_list("pk", flat=True)[: horizon + 1])
        self.has_more = len(keys) > horizon
        self.paginator = Paginator(keys[:horizon], self.list_per_page)
        try:
            page = self.paginator.page(self.page_num)
        except InvalidPage as error:
            raise IncorrectLookupParameters from error
        rows = self.root_queryset.filter(pk__in=page.object_list)
        self.result_list = rows.order_by(*self.queryset.query.order_by)
        self.result_count = self.paginator.count
        self.multi_page = page.has_other_pages()
        self.full_result_count = None
        self.show_full_result_count = self.can_show_all = False
        self.show_admin_actions = True


class ListAdmin(admin.ModelAdmin[M]):
    list_per_page = 25
    show_facets = admin.ShowFacets.NEVER  # Each facet would count the whole table.

    def matching(self, typed: str) -> Q:
        """Say what a search finds. It gets the text whole, as names and codes may hold spaces."""
        raise NotImplementedError

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["pk"] if self.search_help_text else []  # Any field makes Django show the box.

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        if self.search_help_text and search_term.strip():
            queryset = queryset.filter(self.matching(search_term))
        return queryset, False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return UncountedList

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django lets an address filter by any field, which would give a secret away bit by bit.
        offered = {getattr(each, "parameter_name", each) for each in self.list_filter}
        field, _separator, comparison = lookup.rpartition("__")
        return lookup in offered or (field in offered and comparison in COMPARISONS)

    # PostgreSQL fails on a NUL, even in a lookup.

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "%00" in request.GET.urlencode():
            messages.error(request, _("A search or a filter cannot hold a NUL character."))
            return HttpResponseRedirect(request.path)
        return super().changelist_view(request, extra_context)

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> M | None:
        return None if "\0" in object_id else super().get_object(request, object_id, from_field)
