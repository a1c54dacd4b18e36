"""The base of each game's consumer. It forwards requests to the relay, and holds no game state."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from typing import ClassVar

from games.core.contract import Game, TickGame
from games.core.match.journal import Player
from games.core.protocol import PROTOCOL, CloseCode, Request, Sit, Welcome, encode
from games.core.room.commands import Enter, command_for
from games.net.relay import local_relay
from games.net.socket import SocketConsumer

WAIT_FOR_TABLE = 20  # A room takes fewer seconds than this to move to another worker.


class GameConsumer(SocketConsumer):
    rules: ClassVar[type[Game]]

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
        self._relay.enter(self.room, Enter(self._id, self.player, time.time_ns()), self)
        if self._sit:
            self.request(Sit())
        await asyncio.wait([self._answered], timeout=WAIT_FOR_TABLE)
        if not self._answered.done():
            self.close_with(CloseCode.RESTARTING)

    def request(self, request: Request) -> None:
        self._relay.ask(self.room, command_for(self._id, request, ticked=self._ticked))

    async def disconnect(self, code: int) -> None:
        self._relay.exit(self.room, self._id)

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
