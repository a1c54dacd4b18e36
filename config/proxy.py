"""Finds out who the client is when the site stands behind a proxy."""

from ipaddress import ip_address
from typing import Any

from django.conf import settings


class BehindProxy:
    """Trusts the last X-Forwarded-For. Daphne's option trusts the first, which a client writes."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if (peer := scope.get("client")) and peer[0].startswith("::ffff:") and "." in peer[0]:
            # This is how a socket that listens on `::` spells the address of an IPv4 client.
            scope = {**scope, "client": [peer[0].removeprefix("::ffff:"), peer[1]]}
        if settings.PLAYHALL_URL and scope.get("client") and _is_proxy(scope["client"][0]):
            client = _last_value(scope, b"x-forwarded-for") or scope["client"][0]
            scope = {**scope, "client": [client, 0]}
        # Assume https unless the proxy says otherwise, or a silent one would cause a redirect loop.
        secure = settings.PLAYHALL_URL.startswith("https:") and scope["type"] == "http"
        if secure and _last_value(scope, b"x-forwarded-proto") != "http":
            scope = {**scope, "scheme": "https"}
        await self._application(scope, receive, send)


def _is_proxy(peer: str) -> bool:
    return any(ip_address(peer) in network for network in settings.PLAYHALL_PROXIES)


def _last_value(scope: Any, header: bytes) -> str:
    values = b",".join(value for name, value in scope["headers"] if name == header)
    return values.rpartition(b",")[2].decode("latin1").strip()
