"""The pages for requests that Django refuses, which often means that PLAYHALL_URL is not set."""

import logging

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_BAD_ORIGIN
from django.template.loader import render_to_string
from django.views import csrf, defaults

logger = logging.getLogger(__name__)

MOST_LOGGED = 20  # Anybody can make up addresses, and must not be able to fill the log with them.
_logged: set[str] = set()


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _unknown_address(request.META.get("HTTP_HOST", ""), 400)
    return defaults.bad_request(request, exception)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    origin = request.headers.get("Origin", "null")
    if origin != "null" and reason == REASON_BAD_ORIGIN % origin:
        return _unknown_address(origin, 403)
    return csrf.csrf_failure(request, reason)


def _unknown_address(address: str, status: int) -> HttpResponse:
    if address not in _logged and len(_logged) < MOST_LOGGED:
        _logged.add(address)
        logger.warning(
            "Refused a request from the address %.100a. If that is your tunnel or proxy, set "
            "PLAYHALL_URL to the site's public address, like https://play.example.org.",
            address,
        )
    return HttpResponse(render_to_string("unknown_address.html"), status=status)
