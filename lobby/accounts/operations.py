"""Operations on accounts that their owners' pages and the admin site share."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Token, User
from lobby.rate_limits import SIGNUPS
from lobby.records.importing import delete_imports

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
        raise RefusedError(Message.GUEST_TOKEN)
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # Two requests must count one by one.
        if user.tokens.count() >= MAX_TOKENS:
            raise RefusedError(Message.TOKEN_LIMIT, limit=MAX_TOKENS)
        return Token.objects.issue(user, label)


def administrators() -> QuerySet[User]:
    return User.objects.filter(is_active=True, is_staff=True, is_superuser=True)


def delete_account(user: User) -> None:
    if list(administrators()) != [user]:
        delete_imports(user.imports.all())  # In one transaction, thousands would hold up matches.
    with transaction.atomic():
        # Without the lock, the last two administrators could both delete their accounts at once.
        if list(administrators().order_by("pk").select_for_update()) == [user]:
            raise RefusedError(Message.LAST_ADMINISTRATOR)
        user.delete()


def guests_who_never_played() -> QuerySet[User]:
    """Guests who have a seat or a part in an event are left out, as they may be about to play.

    So are those who have imported a game, which would be deleted with them.
    """
    guests = User.objects.filter(is_guest=True, results=None, seat=None, imports=None)
    return guests.filter(events_hosted=None, events_cohosted=None).exclude(memberships__paired=True)
