"""Requests to the site's ASGI application, as a server makes them."""

import asyncio
from urllib.parse import urlencode

from config.asgi import application


class Request:
    """It starts at once. Awaiting it gives the response's status, and `headers` and `body`."""

    def __init__(self, path, form=None, cookies="", root_path=""):
        headers = {
            "host": "testserver",
            "origin": "http://testserver",
            "content-type": "application/x-www-form-urlencoded",
            "cookie": cookies,
        }
        scope = {"type": "http", "method": "GET" if form is None else "POST", "path": path}
        scope["root_path"] = root_path
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]
        self._received = asyncio.Queue()
        self._received.put_nowait({"type": "http.request", "body": urlencode(form or {}).encode()})
        self.status, self.headers, self.body = None, [], b""
        self.task = asyncio.create_task(application(scope, self._received.get, self._send))

    def __await__(self):
        yield from self.task
        return self.status

    async def leave(self):
        self._received.put_nowait({"type": "http.disconnect"})
        await self.task

    async def _send(self, message):
        self.status = message.get("status", self.status)
        self.headers += message.get("headers", [])
        self.body += message.get("body", b"")
