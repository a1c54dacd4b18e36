"""The log of what staff have done, which outlives their accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from lobby.admin.base import ReadOnly
from lobby.admin.lists import ListAdmin
from lobby.admin.log_summaries import entry_text
from lobby.models import User
from lobby.models.matches import DELETED_NAME
from lobby.text import isolated, shown_name

STAND_INS = Q(is_active=False, key__endswith=DELETED_NAME)


@receiver(pre_delete, sender=User)
def keep_entries(instance: User, **rest: Any) -> None:
    """Django's log needs a user for each entry, so a stand-in that nobody can use takes them."""
    if (entries := LogEntry.objects.filter(user=instance)).exists():
        name = f"{instance.username} #{instance.pk} {DELETED_NAME}"
        entries.update(user=User.objects.create_user(name, is_active=False))


class LogAdmin(ReadOnly, ListAdmin[LogEntry]):
    list_display = ["action_time", "who", "content_type", "subject", "summary"]
    list_filter = ["action_time"]
    fields = ["action_time", "who", "content_type", "subject", "summary"]
    ordering = ["-pk"]
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        return super().get_queryset(request).select_related("user", "content_type")

    @admin.display(description=_("user"))
    def who(self, entry: LogEntry) -> str:
        # Django would link to the user's page, which a stand-in lacks.
        return str(entry.user).replace(DELETED_NAME, shown_name(DELETED_NAME))

    @admin.display(description=_("record"))
    def subject(self, entry: LogEntry) -> str:
        return isolated(entry)

    @admin.display(description=_("what was done"))
    def summary(self, entry: LogEntry) -> str:
        return entry_text(entry) or entry.get_action_flag_display()
