"""The consumers' base classes: one for every socket of the site, and one for rooms' sockets."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from typing import Any, ClassVar

from channels.generic.websocket import AsyncWebsocketConsumer

from games.core.contract import Game, TickGame
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import (
    PROTOCOL,
    Act,
    Chat,
    CloseCode,
    Error,
    Ping,
    Pong,
    RefusedError,
    Request,
    Sit,
    Welcome,
    decode,
    encode,
)
from games.core.room.commands import Enter, Quiet, command_for
from games.net.metrics import DROPS
from games.net.pings import Pinger, local_pingers
from games.net.relay import local_relay
from games.net.socket_writer import EXTENSION, AsgiSocketWriter, PingingWriter, SocketWriter
from games.net.tasks import now_ms

logger = logging.getLogger(__name__)

PER_SECOND = 100
BURST = 200
WAIT_FOR_TABLE = 20  # A room takes fewer seconds than this to move to another worker.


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

    def last_message_at(self) -> int:
        return self._spent_at

    @property
    def flooded(self) -> bool:
        return self._left < -BURST


class SocketConsumer(AsyncWebsocketConsumer):
    """Accepts a socket, decodes its messages, answers pings and reports bad input."""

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


class GameConsumer(SocketConsumer):
    """Forwards a room's requests to the relay. Each game has a subclass, with no game state."""

    rules: ClassVar[type[Game]]
    # Admission sets these two, which `Enter` explains.
    viewer: Player | None = None
    browser = ""
    _pinger: Pinger | None = None

    def __init__(self, room: str, player: Player | None, *, sit: bool = False) -> None:
        super().__init__()
        self.room = room
        self.player = player
        self._sit = sit
        self._ticked = issubclass(self.rules, TickGame)
        self._id = secrets.token_urlsafe(9)

    async def connect(self) -> None:
        self._relay = local_relay()
        self._answered = asyncio.get_running_loop().create_future()
        enter = Enter(self._id, self.player, time.time_ns(), self.viewer, self.browser)
        self._relay.enter(self.room, enter, self)
        if self.player and isinstance(self.writer, PingingWriter):
            self._pinger = Pinger(self.writer, self._report_quiet)
            local_pingers().add(self._pinger, self._throttle.last_message_at)
        if self._sit:
            self.request(Sit())
        await asyncio.wait([self._answered], timeout=WAIT_FOR_TABLE)
        if not self._answered.done():
            self.close_with(CloseCode.RESTARTING)

    def request(self, request: Request) -> None:
        lag_ms = 0
        if not self._ticked and self._pinger and type(request) is Act:
            lag_ms = self._pinger.lag_ms
            self._pinger.ping()  # The answer will be in before the next move.
        muted = self.chat_refusal is not None and self.chat_refusal.code == Message.MUTED.code
        command = command_for(self._id, request, self._ticked, lag_ms, muted)
        self._relay.ask(self.room, command)

    async def disconnect(self, code: int) -> None:
        if self._pinger:
            local_pingers().remove(self._pinger)
            self._pinger = None  # This breaks the cycle between the consumer and its pinger.
        self._relay.exit(self.room, self._id)

    def _report_quiet(self, on: bool) -> None:
        self._relay.report_quiet(self.room, Quiet(self._id, on))

    def deliver_snapshot(self, texts: Sequence[str]) -> None:
        if not self._answered.done():
            self._answered.set_result(None)
            name = self.player.name if self.player else None
            self.deliver(encode(Welcome(PROTOCOL, name)))
        for text in texts:
            self.deliver(text)

    def close_with(self, code: CloseCode) -> None:
        super().close_with(code)
        if not self._answered.done():
            self._answered.set_result(None)
