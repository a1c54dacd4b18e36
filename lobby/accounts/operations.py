"""Operations on accounts that their owners' pages and the admin site share."""

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.core.protocol import RefusedError
from lobby.models import Token, User
from lobby.rate_limits import SIGNUPS

MAX_TOKENS = 10


def signup_is_open() -> bool:
    return settings.PLAYHALL_SIGNUP != "closed"


def guests_are_welcome() -> bool:
    return settings.PLAYHALL_SIGNUP == "open"


def register(user: User, address: str) -> None:
    """Save a new account or guest. Hash its password first: a transaction holds up every game."""
    with transaction.atomic():
        SIGNUPS.check(address)
        user.save()
        SIGNUPS.spend(address)


def make_token(user: User, label: str) -> str:
    if user.is_guest:
        raise RefusedError("guest", _("Set a password before you make a token."))
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # so that two requests count in turn
        if user.tokens.count() >= MAX_TOKENS:
            message = _("You can have %(limit)d tokens. Revoke one first.")
            raise RefusedError("too_many_tokens", message % {"limit": MAX_TOKENS})
        return Token.objects.issue(user, label)


def administrators() -> QuerySet[User]:
    return User.objects.filter(is_active=True, is_staff=True, is_superuser=True)


def delete_account(user: User) -> None:
    with transaction.atomic():
        # Locked, or the last two could each leave the site to the other.
        if list(administrators().order_by("pk").select_for_update()) == [user]:
            message = _("This is the site's last administrator. Appoint another one first.")
            raise RefusedError("last_administrator", message)
        if LogEntry.objects.filter(user=user).exists():  # it would go with the account
            message = _("The admin site's log records your actions. Ask an administrator to do it.")
            raise RefusedError("in_the_log", message)
        user.delete()


def guests_who_never_played() -> QuerySet[User]:
    """Less those who have a seat, and so may be about to."""
    return User.objects.filter(is_guest=True, results=None, seat=None)
