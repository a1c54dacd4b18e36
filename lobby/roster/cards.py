"""Makes pupils' accounts and their cards, renews the cards, and checks their codes."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import regex
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import pbkdf2, salted_hmac

from games.core.keyboards import plain_typing
from games.core.messages import Message
from lobby.accounts.names import READ_LENGTH, name_key, skeleton
from lobby.models import LoginCard, Token, User
from lobby.rate_limits import RateLimit
from lobby.rooms.codes import ALPHABET
from lobby.roster.plan import Entry, State

CODE_LENGTH = 12  # This gives 59 bits.
HASH_ROUNDS = 2000  # A backup holds the secret key as well, so each guess must also cost something.

# A browser that has reached its own limit adds nothing more to that of its address.
WRONG_IN_BROWSER = RateLimit(
    "card in browser", "PLAYHALL_MAX_FAILED_LOGINS", timedelta(minutes=10), Message.WRONG_CARD_LIMIT
)
WRONG_AT_ADDRESS = RateLimit(
    "card at address", "PLAYHALL_MAX_WRONG_CODES", timedelta(minutes=10), Message.WRONG_CODE_LIMIT
)


class Card(NamedTuple):
    name: str
    code: str


class Batch(NamedTuple):
    """Cards that are issued together. Their codes follow from the seed, which is never stored."""

    seed: str
    size: int

    @classmethod
    def new(cls, size: int) -> "Batch":
        return cls(secrets.token_hex(32), size)

    def codes(self) -> dict[str, str]:
        """Return each code under its digest."""
        codes = [self._code(position) for position in range(self.size)]
        return {_digest(code): code for code in codes}

    def cards(self) -> list[Card]:
        """Return the cards that still work, in the order in which they were issued."""
        codes = self.codes()
        names = dict(usable().filter(digest__in=codes).values_list("digest", "user__username"))
        return [Card(names[digest], code) for digest, code in codes.items() if digest in names]

    def _code(self, position: int) -> str:
        number = int(
            salted_hmac("card", str(position), self.seed, algorithm="sha256").hexdigest(), 16
        )
        base = len(ALPHABET)
        return "".join(ALPHABET[number // base**place % base] for place in range(CODE_LENGTH))


def usable() -> QuerySet[LoginCard]:
    """Whoever prints a card sees its code, so no card may lead into the admin site."""
    return LoginCard.objects.filter(user__is_staff=False, user__is_superuser=False)


def enrol(entries: Sequence[Entry], group: Group | None) -> tuple[list[User], Batch]:
    """Make the accounts, all or none. Raise IntegrityError if a name has been taken meanwhile.

    The rows are written in bulk, because every game waits while a transaction is open.
    """
    wanted = [entry for entry in entries if entry.name]
    joining = [entry.account for entry in entries if entry.account and entry.state == State.JOINING]
    users = [
        User(
            username=name, key=name_key(name), skeleton=skeleton(name), password=make_password(None)
        )
        for name in (entry.name for entry in wanted)
    ]
    batch = Batch.new(len(users))
    cards = [
        LoginCard(user=user, digest=digest, listed_key=name_key(entry.listed))
        for user, digest, entry in zip(users, batch.codes(), wanted, strict=True)
    ]
    with transaction.atomic():
        User.objects.bulk_create(users)
        LoginCard.objects.bulk_create(cards)
        if group and (users or joining):
            if not group.pk:
                group.save()
            group.user_set.add(*users, *joining)
    return users, batch


def renew(cards: Sequence[LoginCard]) -> Batch:
    """Give the cards new codes, and end everything that the old ones could have led to."""
    batch = Batch.new(len(cards))
    for card, digest in zip(cards, batch.codes(), strict=True):
        card.digest, card.issued_at = digest, timezone.now()
    with transaction.atomic():
        LoginCard.objects.bulk_update(cards, ["digest", "issued_at"])
        shut_out(User.objects.filter(card__in=usable().filter(pk__in=[card.pk for card in cards])))
    return batch


def shut_out(users: QuerySet[User]) -> None:
    """A login lasts only while the stored password stays the same, even if that is unusable.

    Whoever found a card may have set a password or made a token, so those end too.
    """
    Token.objects.filter(user__in=users).delete()
    users.update(password=make_password(None))


def clean_code(typed: str) -> str:
    """Return the code in what was typed, or in a card's link that a scanner has typed."""
    text = plain_typing(typed[:READ_LENGTH]).rpartition("#")[2].upper()
    return regex.sub(r"[^\p{L}\d]", "", text)


def holder(code: str, address: str, browser: str) -> User | None:
    """Return whose card this is, even if they are banned. Raise RefusedError past a limit."""
    digest, browser = _digest(code), salted_hmac("browser", f"{address} {browser}").hexdigest()
    with transaction.atomic():
        WRONG_IN_BROWSER.check(browser)
        WRONG_AT_ADDRESS.check(address)
        if card := usable().filter(digest=digest).select_related("user").first():
            return card.user
        WRONG_IN_BROWSER.spend(browser)
        WRONG_AT_ADDRESS.spend(address)
    return None


def _digest(code: str) -> str:
    return pbkdf2(code, f"login card {settings.SECRET_KEY}", HASH_ROUNDS).hex()
