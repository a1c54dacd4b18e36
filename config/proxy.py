"""Finds out who the client is when the site stands behind a proxy."""

from ipaddress import ip_address
from typing import Any

from django.conf import settings


class BehindProxy:
    """Daphne's own option believes the leftmost X-Forwarded-For, which the client can write."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if settings.PLAYHALL_URL and scope.get("client") and _is_proxy(scope["client"][0]):
            forwarded = [value for name, value in scope["headers"] if name == b"x-forwarded-for"]
            client = b",".join(forwarded).rpartition(b",")[2].decode("latin1").strip()
            scope = {**scope, "client": [client or scope["client"][0], 0]}
            if settings.PLAYHALL_URL.startswith("https:"):
                scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        await self._application(scope, receive, send)


def _is_proxy(peer: str) -> bool:
    return any(ip_address(peer) in network for network in settings.PLAYHALL_PROXIES)
