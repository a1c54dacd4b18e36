"""What every socket of the site does: accept, decode, answer pings and report bad input."""

import logging
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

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
from games.net.throttle import PER_SECOND, Throttle

logger = logging.getLogger(__name__)


class SocketConsumer(AsyncWebsocketConsumer):
    base_send: Any
    writer: SocketWriter
    settled = False  # it has had its first messages, and may be told anything
    closing = False
    chat_refusal: Error | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """A plain loop in place of Channels' own.

        That one waits for the database thread at every message, so one slow query freezes all
        sockets, and it skips `disconnect` after an exception or at shutdown.
        """
        self.scope, self.base_send = scope, send
        await receive()  # websocket.connect
        await self.accept()
        self.writer = (scope.get("extensions") or {}).get(EXTENSION) or AsgiSocketWriter(send)
        self._throttle = Throttle(now_ms())
        try:
            await self.connect()
            self.settled, self.writer.on_text = True, self._take
            while (message := await receive())["type"] == "websocket.receive":
                self._take(message.get("text"))
        finally:
            self.closing, self.writer.on_text = True, None
            await self.disconnect(0)

    async def connect(self) -> None:
        """The socket has been accepted."""

    def request(self, request: Request) -> None:
        raise RefusedError("bad_message", "This socket takes no message but `ping`.")

    def deliver(self, text: str) -> None:
        if not self.closing:
            self.writer.send_text(text)

    def turn_away(self, why: Error, code: CloseCode) -> None:
        self.deliver(encode(why))
        self.dismiss(code)

    def dismiss(self, code: CloseCode) -> None:
        if not self.closing:
            self.closing = True
            self.writer.send_close(code)

    def _take(self, text: str | None) -> None:
        if self.closing:
            return
        try:
            if not self._throttle.admits(now_ms()):
                raise RefusedError("rate_limited", f"Send at most {PER_SECOND} messages a second.")
            if text is None:
                raise RefusedError("bad_message", "Send JSON as text, not as a binary message.")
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
                self.dismiss(CloseCode.OVERLOADED)
        except Exception:  # Twisted, which may be the caller, would say nothing
            logger.exception("A socket's message could not be handled")
            self.dismiss(CloseCode.RESTARTING)
