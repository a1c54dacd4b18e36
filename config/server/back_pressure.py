"""Sends an HTTP response no faster than its client reads it, and drops a client that stops.

Daphne would take a whole response into memory at once, and keep it for as long as the client liked.
"""

import asyncio
from typing import Any

from daphne.http_protocol import WebRequest

from games.net.metrics import DROPS

STALL_SECONDS = 30
WRITE_BYTES = 32 * 1024


class PacedResponse(WebRequest):  # type: ignore[misc]
    """It is a Twisted push producer, which the connection pauses while over 64 KiB are unsent."""

    _resumed: asyncio.Event | None = None  # It exists only while the response is paused.

    async def send_body(self, message: dict[str, Any]) -> None:
        """Takes an ASGI message. If the client has gone, it cancels the application."""
        body = b"" if self.method == b"HEAD" else message.get("body", b"")
        for start in range(0, len(body) or 1, WRITE_BYTES):
            await self._write(body[start : start + WRITE_BYTES])
        if not message.get("more_body"):
            if not self.channel.persistent:  # Twisted would wait for ever to send the last bytes.
                self.channel.setTimeout(STALL_SECONDS)
            self.handle_reply({"type": "http.response.body"})

    async def _write(self, data: bytes) -> None:
        self._cancel_if_gone()
        self.registerProducer(self, streaming=True)
        self.handle_reply({"type": "http.response.body", "body": data, "more_body": True})
        if self._resumed:
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    await self._resumed.wait()
            except TimeoutError:
                DROPS.labels("slow download").inc()
                self.transport.abortConnection()
                raise asyncio.CancelledError from None
            self._cancel_if_gone()
        self.unregisterProducer()

    def _cancel_if_gone(self) -> None:
        if self.finished or self.channel is None:
            raise asyncio.CancelledError

    def pauseProducing(self) -> None:  # noqa: N802
        self._resumed = self._resumed or asyncio.Event()

    def resumeProducing(self) -> None:  # noqa: N802
        if self._resumed:
            self._resumed.set()
            self._resumed = None

    def stopProducing(self) -> None:  # noqa: N802
        """`connectionLost` follows, and ends the wait."""

    def connectionLost(self, reason: object) -> None:  # noqa: N802
        super().connectionLost(reason)
        self.resumeProducing()

    def handle_exception(self, exception: BaseException) -> None:
        """Once a response has begun, only a broken connection tells the client of a failure."""
        if self.startedWriting:
            self.transport.abortConnection()
        else:
            super().handle_exception(exception)
