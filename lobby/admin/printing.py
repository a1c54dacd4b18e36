"""Shows new cards to whoever issued them, for an hour, without storing their codes.

The seed of the codes is in a cookie that only their page is sent. A reload therefore shows the
same cards, and a copy of the database shows none.
"""

import secrets

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from lobby.rooms.links import shareable
from lobby.roster.cards import Batch
from lobby.roster.sheet import render_sheet

COOKIE = "cards"
SHOWN_FOR_SECONDS = 3600


def show_cards(request: HttpRequest, batch: Batch) -> HttpResponse:
    address = reverse("admin:print_cards", args=[secrets.token_hex(4)])
    response = redirect(address)
    response.set_signed_cookie(
        COOKIE,
        f"{batch.seed}-{batch.size}",
        salt=_salt(request, address),
        max_age=SHOWN_FOR_SECONDS,
        path=address,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def print_cards(request: HttpRequest, page: str) -> HttpResponse:
    kept = request.get_signed_cookie(COOKIE, "-0", _salt(request, request.path), SHOWN_FOR_SECONDS)
    seed, size = str(kept).split("-")
    if cards := Batch(seed, int(size)).cards():
        return HttpResponse(render_sheet(cards, shareable(request, reverse("card"))))
    messages.warning(request, _("Those cards cannot be shown again. Renew them to print new ones."))
    return redirect("admin:lobby_logincard_changelist")


def _salt(request: HttpRequest, address: str) -> str:
    """Another login in the same browser must not see the cards."""
    return f"{request.session.session_key} {address}"
