"""How long a login lasts, what it outlives, and what its holder is told."""

import time
from datetime import timedelta

from django.contrib import messages
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.models import User
from lobby.text import fill

GUEST_LOGIN_SECONDS = 365 * 24 * 3600  # A guest has no other way back in.
RENEW_AFTER_SECONDS = 600  # Renewing at every page would be a write for every page.
REPLACED = "replaced"  # This marks a session whose browser has been given a new key.
BANNED = _("An administrator has banned this account.")


def renew(session: SessionBase, user: User) -> None:
    session.set_expiry(GUEST_LOGIN_SECONDS if user.is_guest else None)
    session.update({"renewed_at": int(time.time()), "name": user.username})


def attend_to_login(request: HttpRequest) -> dict[str, object]:
    """Renew the login, and tell its holder what others have done to their account.

    This is a context processor so that it runs for pages, and for no other request.
    """
    user = getattr(request, "user", None)
    if isinstance(user, User):
        session = request.session
        # Logins from 0.1.0 hold no name.
        renamed = session.get("name", user.former_key or user.username) != user.username
        if renamed:
            words = gettext("Your name has been changed. You are now “%(name)s”.")
            messages.warning(request, fill(words, name=user.username))
        if renamed or time.time() - session.get("renewed_at", 0) > RENEW_AFTER_SECONDS:
            renew(session, user)
            if user.is_guest:  # A guest who never plays is kept for as long as they come back.
                User.objects.filter(pk=user.pk).update(last_login=timezone.now())
    elif user and User.objects.filter(pk__in=[request.session.get(SESSION_KEY)], is_active=False):
        # The login is kept, as it is a guest's only way back in once the ban is lifted.
        messages.error(request, BANNED)
    return {}


def save_own_password(session: SessionBase, user: User, *, first: bool) -> None:
    """Save a password that its owner has set. Their other logins end, and this one goes on.

    A changed password gives the login a new key, in case the cookie was stolen. The old key stays
    for a minute, logged out, so that this browser's sockets are told to come back with the new one.
    """
    user.keeps_tokens = True
    with transaction.atomic():  # No socket may be checked between these steps.
        user.save(update_fields=["password"])
        if not first and (old_key := session.session_key):
            session.cycle_key()
            Session.objects.save(old_key, {REPLACED: True}, timezone.now() + timedelta(minutes=1))
        session[HASH_SESSION_KEY] = user.get_session_auth_hash()
        renew(session, user)
        session.save()
