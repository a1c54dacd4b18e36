"""Text of Django and django-axes that Playhall shows, and that their catalogues lack.

Nothing calls this. Marking the text here puts it into Playhall's catalogues, which Django reads
before its own. static/client/admin/django-text.js does the same for Django's scripts.
"""

from django.utils.translation import gettext, ngettext


def _mark() -> None:
    ngettext(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
        0,
    )
    gettext("Error:")
    gettext("Set password: %s")
    gettext("After you’ve created a user, you’ll be able to edit more user options.")  # noqa: RUF001
    # Translators: These three head the columns of the admin site's index, for screen readers.
    gettext("Model name")
    gettext("Add link")
    gettext("Change or view list link")
    # Translators: These are kinds of records, and appear only in the list of permissions.
    gettext("Sessions")
    gettext("session")
    gettext("access attempt")
    gettext("access attempt expiration")
    gettext("access failure")
    gettext("access log")
