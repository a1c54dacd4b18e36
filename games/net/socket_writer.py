"""Writes to a socket. Sending never waits, so one slow reader cannot hold up a room."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, runtime_checkable

from games.core.protocol import CloseCode
from games.net.metrics import DROPS

EXTENSION = "playhall.writer"  # A server with its own writer puts it in the scope under this.
MAX_BACKLOG = 768 * 1024  # This limits the bytes that a client may leave unread.


class SocketWriter(Protocol):
    # A writer may call this with a message in place of queueing it, when no other is queued.
    on_text: Callable[[str], None] | None

    def send_text(self, text: str) -> None: ...
    def send_close(self, code: int) -> None: ...


@runtime_checkable
class PingingWriter(Protocol):
    """A server's own writer may also send WebSocket pings, which ASGI has no message for."""

    on_pong: Callable[[bytes], None] | None

    def send_ping(self, payload: bytes) -> None: ...


class AsgiSocketWriter:
    """A writer for any ASGI server, whose `send` may wait for the client to read."""

    on_text: Callable[[str], None] | None = None

    def __init__(self, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
        self._send = send
        self._backlog: deque[dict[str, Any]] = deque()
        self._size = 0
        self._closed = False
        self._task: asyncio.Task[None] | None = None

    def send_text(self, text: str) -> None:
        if self._closed:
            return
        self._size += len(text)
        if self._size <= MAX_BACKLOG:
            self._queue({"type": "websocket.send", "text": text})
        else:
            DROPS.labels("slow socket").inc()
            self._backlog.clear()
            self.send_close(CloseCode.OVERLOADED)

    def send_close(self, code: int) -> None:
        if not self._closed:
            self._closed = True
            self._queue({"type": "websocket.close", "code": int(code)})

    def _queue(self, message: dict[str, Any]) -> None:
        self._backlog.append(message)
        if self._task is None:
            self._task = asyncio.create_task(self._write())

    async def _write(self) -> None:
        try:
            while self._backlog:
                message = self._backlog.popleft()
                self._size -= len(message.get("text", ""))
                await self._send(message)
        except Exception:  # Each server raises another exception for a client that has just gone.
            self._backlog.clear()
            self._task = None
            self.send_close(CloseCode.RESTARTING)
        else:
            self._task = None
