"""A socket to a site, which connects again for as long as the protocol says to."""

import asyncio
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any

import msgspec

from config.tools.bots.terminal import say
from config.tools.client import Server, Socket, ToolError
from games.core.protocol import CloseCode

Message = dict[str, Any]

RETRY_SECONDS = 1.0
SILENT_SECONDS = 10.0  # A socket that is silent so long is pinged, and after as long again is cut.
FINAL_CODES = (CloseCode.REPLACED, CloseCode.FORBIDDEN, CloseCode.NO_SUCH_ROOM)


class TurnedAwayError(ToolError):
    """The site has closed a socket for good. `code` is that of its last `error`."""

    def __init__(self, close_code: int, error: Message) -> None:
        if close_code == CloseCode.REPLACED:
            error = {"message": "Another program or page with this account has taken over."}
        super().__init__(error.get("message", f"The site closed the socket with {close_code}."))
        self.code = error.get("code")
        self.is_gone = close_code == CloseCode.NO_SUCH_ROOM


class Link(Socket):
    def __init__(self, server: Server, path: str, token: str) -> None:
        super().__init__(server, path, token)
        self._received = asyncio.Queue[Message | int | None]()  # A close code ends a connection.

    def receive(self, data: bytes) -> None:
        self._received.put_nowait(msgspec.json.decode(data))

    def closed(self, code: int | None) -> None:
        self._received.put_nowait(code)

    def request(self, kind: str, /, **fields: object) -> None:
        """The request is lost if the socket is closed."""
        self.send(msgspec.json.encode({"type": kind, **fields}))

    async def messages(self) -> AsyncGenerator[Message]:
        is_down = False
        try:
            while True:
                error: Message = {}
                received = await self._next() if await self._open() else None
                while isinstance(received, dict):
                    error = received if received["type"] == "error" else {}
                    if is_down and not error:
                        is_down = False
                        say("Connected again.")
                    yield received
                    received = await self._next()
                if received is not None and received in FINAL_CODES:
                    raise TurnedAwayError(received, error)
                if not is_down:
                    is_down = True
                    say(f"{error.get('message', 'The connection is lost.')} Trying again.")
                await asyncio.sleep(RETRY_SECONDS)
        finally:
            self.drop(politely=True)

    async def _open(self) -> bool:
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                await self.connect()
        except (ToolError, TimeoutError):
            return False
        return True

    async def _next(self) -> Message | int | None:
        for if_silent in (partial(self.request, "ping"), self.drop):
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    return await self._received.get()
            except TimeoutError:
                if_silent()
        return await self._received.get()
