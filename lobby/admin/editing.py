"""Saving a page changes only what was edited on it, however old the page is."""

import json
from contextlib import suppress
from typing import Any

import msgspec
from django import forms
from django.contrib import admin
from django.http import HttpRequest, QueryDict

from lobby.admin.lists import M

Values = dict[str, bool | str | list[str]]


class EditForm(forms.ModelForm[Any]):
    """The page sends back what it first showed, as `shown`. What differs from that is an edit.

    The edits are laid over the record as it now stands. A request without `shown` sets every field.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = {field.name: _plain(field, field.initial) for field in self}
        self.shown = json.dumps(stored)
        for field in self.fields.values():
            # After Back or a reload, a browser would put old values beside the new `shown`.
            field.widget.attrs["autocomplete"] = "off"
        if self.instance.pk:
            with suppress(msgspec.DecodeError):
                shown = msgspec.json.decode(self.data.get("shown", ""), type=Values)
                self.data = self._with_edits(stored, shown)

    def _with_edits(self, stored: Values, shown: Values) -> QueryDict:
        data = QueryDict(mutable=True)
        for field in self:
            now, sent = stored[field.name], _plain(field, field.data)
            before = shown.get(field.name, sent)  # The page may not have let this field be edited.
            if isinstance(now, list) and isinstance(sent, list) and isinstance(before, list):
                added, removed = {*sent} - {*before}, {*before} - {*sent}
                data.setlist(field.html_name, sorted(({*now} | added) - removed))
            else:
                data[field.html_name] = str(now if sent == before else sent)
        return data


def _plain(field: forms.BoundField, value: Any) -> bool | str | list[str]:
    """Put a stored value and a sent one into the same shape, which JSON can carry."""
    if isinstance(field.field, forms.BooleanField):
        return bool(value)
    if isinstance(field.field, forms.ModelMultipleChoiceField):
        return [str(getattr(each, "pk", each)) for each in value or ()]
    return "" if value is None else str(value)


class EditAdmin(admin.ModelAdmin[M]):
    form = EditForm

    def save_model(self, request: HttpRequest, obj: M, form: Any, change: bool) -> None:
        # The other columns may have changed even since this request read them.
        edited = [field.name for field in self.opts.fields if field.name in form.changed_data]
        obj.save(update_fields=None if obj._state.adding else edited)
