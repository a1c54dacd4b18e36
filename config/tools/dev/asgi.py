"""The site's application, with what development adds in front of it."""

from typing import Any
from urllib.parse import parse_qs

from config.asgi import application as site

PROXY_HEADERS = {b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip", b"via"}


async def application(scope: Any, receive: Any, send: Any) -> None:
    if any(name in PROXY_HEADERS for name, _value in scope["headers"]):
        await _refuse(scope, receive, send)
    else:
        await site(_with_token(scope) if scope["type"] == "websocket" else scope, receive, send)


def _with_token(scope: Any) -> Any:
    """Takes a seat's token from the URL, as the panes share cookies and cannot set headers."""
    tokens = parse_qs(scope["query_string"].decode("latin1")).get("token", [])
    headers = [(b"authorization", f"Bearer {token}".encode()) for token in tokens]
    return {**scope, "headers": [*scope["headers"], *headers]}


async def _refuse(scope: Any, receive: Any, send: Any) -> None:
    """Refuses a proxied request, because a proxy or tunnel would open this server to the world."""
    await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
    else:
        headers = [(b"content-type", b"text/plain")]
        await send({"type": "http.response.start", "status": 403, "headers": headers})
        await send({"type": "http.response.body", "body": b"--dev does not serve through a proxy."})
