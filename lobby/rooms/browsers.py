"""Tells browsers apart, so that a guest who is removed cannot log out and return as another."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.http import HttpRequest, HttpResponse, parse_cookie

COOKIE = "browser"  # It is not a part of the session, as a logout empties that.
KEPT_FOR = timedelta(days=365)


def mark_browser(request: HttpRequest, response: HttpResponse) -> None:
    if not request.COOKIES.get(COOKIE):
        response.set_cookie(
            COOKIE,
            secrets.token_urlsafe(16),
            max_age=KEPT_FOR,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure(),
        )


def browser_of(cookie_header: str) -> str:
    """Return a hash of the browser's mark, or "" if it has none."""
    mark = parse_cookie(cookie_header).get(COOKIE)
    return sha256(mark.encode()).hexdigest()[:32] if mark else ""
