"""Translates the names of permissions, which Django stores in English."""

from django.contrib.auth.models import Permission
from django.utils.translation import gettext_lazy as _

from lobby.text import fill

AXES = _("Failed logins")  # The app that counts them has only its brand for a name.
VERBS = {
    "add": _("Can add %(record)s"),
    "change": _("Can change %(record)s"),
    "delete": _("Can delete %(record)s"),
    "view": _("Can view %(record)s"),
}


def permission_text(permission: Permission) -> str:
    kind, sentence = permission.content_type, VERBS.get(permission.codename.partition("_")[0])
    label = f"{AXES} | {kind.name}" if kind.app_label == "axes" else kind
    return f"{label} | {fill(sentence, record=kind.name) if sentence else permission.name}"
