"""A filter that shows the admin site's log in the reader's language."""

from django import template
from django.contrib.admin.models import LogEntry
from django.core.paginator import Page

from lobby.admin.log_summaries import entry_text

register = template.Library()


@register.filter
def with_translated_messages(page: Page[LogEntry]) -> Page[LogEntry]:
    """The page keeps these entries for Django's template. They are not saved."""
    for entry in page:
        entry.change_message = entry_text(entry)
    return page
