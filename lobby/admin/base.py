"""Read-only records, and careful deletion."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games import registry
from lobby.admin.actions import ActionAdmin
from lobby.admin.lists import M
from lobby.languages.games import readable, title_of
from lobby.models import Room
from lobby.text import joined, labelled

Deletion = tuple[list[str], dict[str, int], set[str], list[str]]  # It is Django's deletion summary.


def watch_url(room: Room | None) -> str | None:
    """Return where "View on site" leads, if there is anything to see. It never takes a seat."""
    if room and not room.closed_at and room.game in registry.installed():
        return room.watch_url
    return None


class GameColumns:
    """Shows a record's game and options in the words that players see."""

    @admin.display(description=_("game"))
    def game_title(self, record: Any) -> str:
        return title_of(record.game) or "-"

    @admin.display(description=_("options"))
    def chosen_options(self, record: Any) -> str:
        game, options = record.game, record.options.items()
        return (
            joined(labelled(readable(name, game), readable(it, game)) for name, it in options)
            or "-"
        )


class ReadOnly:
    """This is for rows that the worker writes, as it would not notice another's change to them."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecordAdmin(GameColumns, ReadOnly, ActionAdmin[M]):
    """Read-only records that may be deleted once the worker is done with them."""

    ended_field: str  # This field is null while the worker still writes the record.
    delete_selected_confirmation_template = "admin/delete_selected_records.html"

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        permitted = admin.ModelAdmin.has_delete_permission(self, request, obj)
        return permitted and not (obj and self._in_use(obj))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        # Django's own method would load and list every page of a journal.
        records = [self.describe(record) for record in objs]
        in_use = [str(record) for record in objs if self._in_use(record)]
        return records, {str(self.opts.verbose_name_plural): len(records)}, set(), in_use

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        # "Select all" is a query, and a new record may have joined it since it was checked.
        queryset.exclude(**{self.ended_field: None}).delete()

    def describe(self, record: M) -> str:
        """Say what deleting the record takes away."""
        raise NotImplementedError

    def _in_use(self, record: M) -> bool:
        return getattr(record, self.ended_field) is None
