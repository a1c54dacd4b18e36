"""Fits django-axes, which throttles failed logins, to this site's names and addresses.

Every stored login names `Backend` by its path, so moving this module would log everybody out.
"""

from collections.abc import Mapping
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from lobby.accounts.names import name_key
from lobby.accounts.passwords import even_out_failure
from lobby.models import User
from lobby.models.users import active_user
from lobby.rate_limits import address_of


class Backend(AxesStandaloneBackend, ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **rest: Any,
    ) -> User | None:
        """Also return a banned or renamed user, so that the form can tell them what happened.

        A banned user's login never counts, as `get_user` does not return them.
        """
        refuse_if_locked = super().authenticate
        refuse_if_locked(request, username, password)
        name = _present_name(username)
        user = AllowAllUsersModelBackend().authenticate(request, name, password)
        if user is None:
            even_out_failure(name, password)
        # Guesses that are sent all at once pass the first check before any of them is counted.
        refuse_if_locked(request, username, password)
        return user

    def get_user(self, user_id: int) -> User | None:
        return active_user.first(user_id)


def _present_name(typed: str | None) -> str | None:
    if not typed or not name_key(typed) or User.objects.filter(username=typed).exists():
        return typed
    renamed = User.objects.filter(former_key=name_key(typed)).last()
    return renamed.username if renamed else typed


def counted_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    return _hashed(str((credentials or {}).get("username")))


def counted_address(request: HttpRequest) -> str:
    """PostgreSQL takes only a plain address in axes' column."""
    return address_of(request).partition("/")[0].replace("unknown", "0.0.0.0")


def locked_page(request: HttpRequest, response: HttpResponse, credentials: object) -> HttpResponse:
    context = {"minutes": settings.PLAYHALL_LOCKOUT_MINUTES, "next": request.POST.get("next")}
    response = render(request, "accounts/locked.html", context, status=429)
    response["Retry-After"] = 60 * settings.PLAYHALL_LOCKOUT_MINUTES
    return response


def lift(name: str) -> None:
    AccessAttempt.objects.filter(username=_hashed(name)).delete()


def expire() -> None:
    AxesDatabaseHandler().clean_expired_user_attempts()


def _hashed(name: str) -> str:
    """Hash the name's key, because people sometimes type their password in the name field."""
    return salted_hmac("lockout", name_key(name), algorithm="sha256").hexdigest()
