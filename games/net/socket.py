"""What every socket of the site does: accept, decode, answer pings and report bad input."""

import logging
from contextlib import suppress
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
from games.net.allowance import PER_SECOND, Allowance
from games.net.metrics import DROPS
from games.net.running import now_ms

logger = logging.getLogger(__name__)


class SocketConsumer(AsyncWebsocketConsumer):
    base_send: Any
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
        self._allowance = Allowance(now_ms())
        try:
            await self.connect()
            self.settled = True
            while (message := await receive())["type"] == "websocket.receive":
                if not self.closing:
                    await self.receive(message.get("text"), message.get("bytes"))
        finally:
            self.closing = True
            await self.disconnect(0)

    async def connect(self) -> None:
        """The socket has been accepted."""

    async def request(self, request: Request) -> None:
        raise RefusedError("bad_message", "This socket takes no message but `ping`.")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            if not self._allowance.spend(now_ms()):
                raise RefusedError("rate_limited", f"Send at most {PER_SECOND} messages a second.")
            if text_data is None:
                raise RefusedError("bad_message", "Send JSON as text, not as a binary message.")
            message = decode(text_data)
            if isinstance(message, Ping):
                await self.deliver(encode(Pong(message.t)))
            elif isinstance(message, Chat) and self.chat_refusal:
                await self.deliver(encode(self.chat_refusal))
            else:
                await self.request(message)
        except RefusedError as refusal:
            await self.deliver(encode(refusal.reply))
            if self._allowance.flooded:
                DROPS.labels("flooding socket").inc()
                await self.dismiss(CloseCode.OVERLOADED)

    async def deliver(self, text: str) -> None:
        if self.closing:
            return
        try:
            await self.base_send({"type": "websocket.send", "text": text})
        except Exception as error:  # each server has its own for a peer that has just gone
            logger.debug("A send failed: %r", error)
            await self.dismiss(CloseCode.RESTARTING)

    async def turn_away(self, why: Error, code: CloseCode) -> None:
        await self.deliver(encode(why))
        await self.dismiss(code)

    async def dismiss(self, code: CloseCode) -> None:
        if not self.closing:
            self.closing = True
            with suppress(Exception):  # the peer may have closed first
                await self.close(int(code))
