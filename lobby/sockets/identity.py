"""Who is behind a socket, and whether the page that opened it is ours."""

from importlib import import_module
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from games.core.protocol import RefusedError
from lobby.models import Token, User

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


def identify(headers: Headers) -> User | None:
    if "authorization" in headers and headers["authorization"].lower().startswith("bearer"):
        if user := Token.objects.bearer(headers["authorization"]):
            return user
        raise RefusedError("bad_token", "The token is not valid.")
    if "origin" not in headers:  # every browser sends one, and only a browser is known by cookie
        return None
    cookies = parse_cookie(headers.get("cookie", ""))
    request = HttpRequest()
    session_store = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = session_store(cookies.get(settings.SESSION_COOKIE_NAME))
    found = get_user(request)
    return found if isinstance(found, User) else None
