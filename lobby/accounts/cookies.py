"""The login cookie. Browsers share cookies between the ports of a host, so each site names its own.

A login is also read under any other such name, so it survives an upgrade from 0.1.0, which used
plain `sessionid`, and a move to another port.
"""

from collections.abc import Mapping
from contextlib import suppress

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

MOST_COOKIES = 200  # No browser keeps more for one host.


def own_name(host: str) -> str:
    """The host counts too, because a restored copy of a site has the same secret key."""
    site = salted_hmac("login cookie", settings.PLAYHALL_URL or host, algorithm="sha256")
    return f"{settings.SESSION_COOKIE_NAME}-{site.hexdigest()[:8]}"


def session_key(cookies: Mapping[str, str], host: str) -> str | None:
    """Return the key of this site's login, among those of all the sites on the host."""
    own = cookies.get(own_name(host))
    if own and not own.isalnum():  # PostgreSQL would fail on a NUL, for example.
        own = None
    sent = [key for name, key in cookies.items() if name.startswith(settings.SESSION_COOKIE_NAME)]
    others = [key for key in sent[:MOST_COOKIES] if key != own and key.isalnum()]
    if not others:
        return own
    keys = [own, *others] if own else others
    known = set(Session.objects.filter(pk__in=keys).values_list("pk", flat=True))
    return next((key for key in keys if key in known), own)


class OwnCookieMiddleware(MiddlewareMixin):
    """Shows the rest of Django this site's login, and no other, under the plain name."""

    def process_request(self, request: HttpRequest) -> None:
        plain, host = settings.SESSION_COOKIE_NAME, request.META.get("HTTP_HOST", "")
        key = request.COOKIES.get(own_name(host))
        with suppress(Error):  # /healthz must still answer during an outage.
            key = session_key(request.COOKIES, host)
        request.META["playhall.plain_cookie_is_free"] = request.COOKIES.pop(plain, key) == key
        if key:
            request.COOKIES[plain] = key

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        """Scripts look for the plain name, so it is set as well unless another site holds it."""
        if cookie := response.cookies.get(settings.SESSION_COOKIE_NAME):
            name = own_name(request.META.get("HTTP_HOST", ""))
            response.cookies[name] = cookie.value
            response.cookies[name].update(cookie)
            if not request.META["playhall.plain_cookie_is_free"]:
                del response.cookies[cookie.key]
        return response
