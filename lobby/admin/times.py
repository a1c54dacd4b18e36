"""Times and days in the reader's own zone, which their browser puts in a cookie."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, wraps
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.contrib import admin
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

ZONE_COOKIE = "time_zone"  # static/client/admin/time-zone.js sets it.
FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2999, 12, 31)

View = Callable[..., HttpResponseBase]

_known_zones = cache(available_timezones)


def admin_view(view: View, cacheable: bool = False) -> View:
    """Guard a view as Django does, and run it in the reader's zone."""

    @wraps(view)
    def in_readers_zone(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        name = unquote(request.COOKIES.get(ZONE_COOKIE, ""))
        with timezone.override(ZoneInfo(name) if name and name in _known_zones() else UTC):
            response = view(request, *args, **kwargs)
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return admin.AdminSite.admin_view(admin.site, in_readers_zone, cacheable)


def _day_field(label: Any) -> forms.DateField:
    limits = [MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, validators=limits, widget=widget)


def _time_field(label: Any) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time", "aria-label": label})
    return forms.TimeField(required=False, widget=widget)


class PeriodForm(forms.Form):
    """Without a time, the whole of a day belongs to the period."""

    from_day = _day_field(pgettext_lazy("a day", "From"))
    from_time = _time_field(_("From what time"))
    to_day = _day_field(pgettext_lazy("a day", "To"))
    to_time = _time_field(_("To what time"))

    def add_prefix(self, field_name: str) -> str:
        return f"{self.prefix}__{field_name}"  # The filter's other choices clear such parameters.

    def clean(self) -> None:
        given = self.cleaned_data
        for end in ("from", "to"):
            if given.get(f"{end}_time") and given.get(f"{end}_day", "invalid") is None:
                self.add_error(f"{end}_day", _("Choose a day for this time."))

    def condition(self) -> Q:
        given, zone, within = self.cleaned_data, timezone.get_current_timezone(), Q()
        if day := given["from_day"]:
            start = datetime.combine(day, given["from_time"] or time.min, zone)
            within &= Q((f"{self.prefix}__gte", start))
        if day := given["to_day"]:
            end = datetime.combine(day, given["to_time"] or time(23, 59), zone)
            within &= Q((f"{self.prefix}__lt", end + timedelta(minutes=1)))
        return within


class PeriodFilter(admin.DateFieldListFilter):
    """Adds a period of the reader's choice to Django's "Today" and the like."""

    template = "admin/period_filter.html"

    def __init__(self, field: Any, request: HttpRequest, params: Any, *args: Any, **kwargs: Any):
        super().__init__(field, request, params, *args, **kwargs)
        self.form = PeriodForm(request.GET, prefix=self.field_path)
        for each in self.form:
            params.pop(each.html_name, None)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any] | None:
        within = self.form.condition() if self.form.is_valid() else Q(pk__in=[])
        return super().queryset(request, queryset.filter(within))

    def choices(self, changelist: Any) -> Any:
        own = f"{self.field_path}__"
        self.other_parameters = [p for p in changelist.params.items() if not p[0].startswith(own)]
        return super().choices(changelist)
