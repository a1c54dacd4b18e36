"""Who is behind a socket, and whether the page that opened it is ours."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, get_user
from django.contrib.sessions.models import Session
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.accounts.cookies import session_key
from lobby.accounts.logins import REPLACED
from lobby.accounts.sessions import SessionStore
from lobby.models import Token, User
from lobby.models.keys import among

Headers = dict[str, str]


def from_own_site(headers: Headers) -> bool:
    """Channels' validator will not do: it ignores the port, and under "*" it accepts everyone."""
    origin, host = headers.get("origin"), headers.get("host", "").lower()
    if origin is None or origin == settings.PLAYHALL_URL:
        return True
    domain, _port = split_domain_port(host)
    if not validate_host(domain, settings.ALLOWED_HOSTS):
        return False
    # The public name is ours only under the public address's own scheme and port.
    return origin.lower() == f"http://{host}" and domain != urlsplit(settings.PLAYHALL_URL).hostname


class Account(NamedTuple):
    name: str
    muted: bool
    password: str


class Identity(NamedTuple):
    """What a socket keeps of its login."""

    user: int
    account: Account
    token: int | None = None
    session: str | None = None


def identify(headers: Headers) -> tuple[User, Identity] | tuple[None, None]:
    if headers.get("authorization", "").lower().startswith("bearer"):
        if token := Token.objects.bearer(headers["authorization"]):
            return token.user, Identity(token.user.pk, _account(token.user), token=token.pk)
        raise RefusedError(Message.BAD_TOKEN)
    if "origin" not in headers:  # Every browser sends one, and only a browser may use a cookie.
        return None, None
    cookies = parse_cookie(headers.get("cookie", ""))
    request = HttpRequest()
    request.session = SessionStore(session_key(cookies, headers.get("host", "")))
    user = get_user(request)
    if not isinstance(user, User):
        return None, None
    return user, Identity(user.pk, _account(user), session=request.session.session_key)


def _account(user: User) -> Account:
    return Account(user.username, user.is_muted, user.password)


class ValidLogins(NamedTuple):
    """Of the accounts, tokens and sessions that were asked about, these are still valid."""

    accounts: dict[int, Account]
    tokens: set[int]
    sessions: set[str]
    replaced: set[str]  # The browsers of these sessions have changed the password, and their key.

    def account_of(self, identity: Identity) -> Account | None:
        """Return None after a logout, a ban, a deletion, a password reset or a revoked token."""
        account = self.accounts.get(identity.user)
        if identity.token is not None:
            return account if identity.token in self.tokens else None
        return account if identity.session in self.sessions else None


def valid_logins(identities: Collection[Identity]) -> ValidLogins:
    users = among({each.user for each in identities})
    tokens = among({each.token for each in identities if each.token})
    sessions = among({each.session for each in identities if each.session}, kind="text")
    active = User.objects.filter(users, is_active=True)
    rows = active.values_list("pk", "username", "is_muted", "password")
    valid = ValidLogins(
        {pk: Account(name, muted, password) for pk, name, muted, password in rows},
        set(Token.objects.filter(tokens).values_list("pk", flat=True)),
        set(Session.objects.filter(sessions).values_list("pk", flat=True)),
        set(),
    )
    for each in identities:
        account = valid.account_of(each)
        # After a new password, only the session that set it has the hash that goes with it.
        if each.session and account and account.password != each.account.password:
            session = SessionStore(each.session)
            user = User.objects.filter(pk=each.user).first()
            if not user or session.get(HASH_SESSION_KEY) != user.get_session_auth_hash():
                valid.sessions.discard(each.session)
            if session.get(REPLACED):
                valid.replaced.add(each.session)
    return valid
