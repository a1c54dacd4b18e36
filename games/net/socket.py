"""What every socket of the site does: accept, decode, answer pings and report bad input."""

import logging
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from games.core.messages import Message
from games.core.protocol import (
    Chat,
    CloseCode,
    Error,
    Ping,
    Pong,
    RefusedError,
    Request,
    decode,
    encode,
)
from games.net.metrics import DROPS
from games.net.socket_writer import EXTENSION, AsgiSocketWriter, SocketWriter
from games.net.tasks import now_ms

logger = logging.getLogger(__name__)

PER_SECOND = 100
BURST = 200


class Throttle:
    """A token bucket that can go into debt, as a refused message costs the server as much."""

    __slots__ = ("_left", "_spent_at")

    def __init__(self, now: int) -> None:
        self._left: float = BURST
        self._spent_at = now

    def admits(self, now: int) -> bool:
        left = self._left + (now - self._spent_at) * PER_SECOND / 1000
        self._left, self._spent_at = (left if left < BURST else BURST) - 1, now
        return self._left >= 0

    @property
    def flooded(self) -> bool:
        return self._left < -BURST


class SocketConsumer(AsyncWebsocketConsumer):
    base_send: Any
    writer: SocketWriter
    welcomed = False  # True once it has had its first messages, so that any other may follow.
    closing = False
    chat_refusal: Error | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """This plain loop replaces Channels' own.

        That loop waits for the database thread at every message, so one slow query freezes all
        sockets, and it skips `disconnect` after an exception or at shutdown.
        """
        self.scope, self.base_send = scope, send
        await receive()  # This is `websocket.connect`.
        await self.accept()
        self.writer = (scope.get("extensions") or {}).get(EXTENSION) or AsgiSocketWriter(send)
        self._throttle = Throttle(now_ms())
        try:
            await self.connect()
            self.welcomed, self.writer.on_text = True, self._receive_text
            while (message := await receive())["type"] == "websocket.receive":
                self._receive_text(message.get("text"))
        finally:
            self.closing, self.writer.on_text = True, None
            await self.disconnect(0)

    async def connect(self) -> None:
        """The socket has been accepted."""

    def request(self, request: Request) -> None:
        raise RefusedError(Message.ONLY_PING)

    def deliver(self, text: str) -> None:
        if not self.closing:
            self.writer.send_text(text)

    def turn_away(self, why: Error, code: CloseCode) -> None:
        self.deliver(encode(why))
        self.close_with(code)

    def close_with(self, code: CloseCode) -> None:
        if not self.closing:
            self.closing = True
            self.writer.send_close(code)

    def _receive_text(self, text: str | None) -> None:
        if self.closing:
            return
        try:
            if not self._throttle.admits(now_ms()):
                raise RefusedError(Message.TOO_FAST, limit=PER_SECOND)
            if text is None:
                raise RefusedError(Message.NOT_TEXT)
            message = decode(text)
            if isinstance(message, Ping):
                self.deliver(encode(Pong(message.t)))
            elif self.chat_refusal and isinstance(message, Chat):
                self.deliver(encode(self.chat_refusal))
            else:
                self.request(message)
        except RefusedError as refusal:
            self.deliver(encode(refusal.reply))
            if self._throttle.flooded:
                DROPS.labels("flooding socket").inc()
                self.close_with(CloseCode.OVERLOADED)
        except Exception:  # The caller may be Twisted, which would not log it.
            logger.exception("A socket's message could not be handled")
            self.close_with(CloseCode.RESTARTING)
