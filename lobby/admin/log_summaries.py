"""What staff have done, in the sentences that the log stores in English and shows translated."""

import json
import re
from enum import StrEnum

from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext, ngettext, pgettext
from django.utils.translation import gettext_noop as _

from lobby.models import SiteSettings
from lobby.text import fill


class Summary(StrEnum):
    """Stored entries are recognised by these words. If they change, old entries stay English."""

    MUTED = _("Muted")
    UNMUTED = _("Unmuted")
    BANNED = _("Banned")
    UNBANNED = _("Unbanned")
    RENAMED = _("Renamed from “%(name)s”")
    REMOVED_EVERYWHERE = _("Removed from their rooms")
    REMOVED = _("Removed “%(name)s” from the room")
    UNBARRED = _("Let “%(name)s” back into the room")
    CLOSED = _("Closed")
    ABORTED = _("Aborted")
    NOT_ABORTED = _("It was over before it could be aborted")
    UNLISTED = _("Unlisted")
    FINISHED = _("Finished")
    TAKEN_DOWN = _("Taken down")
    CHAT_ON = _("Turned chat on")
    CHAT_OFF = _("Turned chat off")
    CHALLENGES = _("Who may send challenges: %(audience)s")
    ONLINE_LIST = _("Who may see who is online: %(audience)s")
    RENEWED = _("Renewed the card")
    MADE_GROUP = _("Made for a class list")
    MADE_PUPIL = _("Made from a class list, with a card, in “%(group)s”")
    ADDED_PUPIL = _("Added to “%(group)s” from a class list")


_PATTERNS = {
    summary.value: re.compile(re.sub(r"%\((\w+)\)s", r"(?P<\1>.+)", summary.value))
    for summary in Summary
}
_EXPORT = re.compile(r"Exported (\d+) results?")
_FULL_STOP = re.compile(r"\.(?: |$)(?![^“]*”)")  # One inside quotation marks is part of a name.


def export_summary(count: int) -> str:
    words = ngettext("Exported %(count)d result", "Exported %(count)d results", count)
    return fill(words, count=count)


def summary_text(english: str) -> str:
    """Translate one summary, with its facts filled in. Any other text is returned as it is."""
    if export := _EXPORT.fullmatch(english):
        return export_summary(int(export[1]))
    for sentence, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(english):
            facts = found.groupdict()
            if "audience" in facts:
                facts["audience"] = gettext(facts["audience"])
            return fill(gettext(sentence), **facts)
    return english


def summaries_text(english: str) -> str:
    """Translate summaries that are stored one after another, each with a full stop."""
    sentence = pgettext("adds the full stop", "%(sentence)s.")
    summaries = filter(None, _FULL_STOP.split(english))
    return " ".join(sentence % {"sentence": summary_text(summary)} for summary in summaries)


def entry_text(entry: LogEntry) -> str:
    if not entry.change_message.startswith("["):
        return summaries_text(entry.change_message)
    # Django stores its forms' labels, which start with a capital, unlike the translated names.
    changes = json.loads(entry.change_message)
    for fields in (change["changed"]["fields"] for change in changes if "changed" in change):
        names = [label[:1].lower() + label[1:] for label in fields]
        fields[:] = [
            label if gettext(name) == name else name
            for label, name in zip(fields, names, strict=True)
        ]
    return LogEntry(change_message=json.dumps(changes)).get_change_message()


def entry_subject(entry: LogEntry) -> str:
    """The switches have no name of their own, and an export has only its summary."""
    if entry.content_type and entry.content_type.model_class() is SiteSettings:
        return str(SiteSettings())
    return entry.object_repr if entry.object_id else summary_text(entry.object_repr)
