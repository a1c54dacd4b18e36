"""The hall's live figures: one query and one encoding for everybody in it."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache

from channels.db import database_sync_to_async
from msgspec import Struct

from games.core.protocol import encode
from games.net.running import keep_running
from games.net.socket import SocketConsumer
from lobby.models import User
from lobby.rooms import Listing, public_rooms

REFRESH_EVERY = 1  # seconds
SHORTEST_PAUSE = 0.2  # newcomers hurry the next refresh, but a crowd of them shares it


class HallMessage(Struct, tag="hall"):
    online: int
    rooms: Sequence[Listing]


class Hall:
    def __init__(self) -> None:
        self._shown: dict[SocketConsumer, str] = {}  # the text that each socket has
        self._people: Counter[object] = Counter()
        self._newcomer = asyncio.Event()
        self._task = keep_running(self._refresh)

    @contextmanager
    def counting(self, user: User | None) -> Iterator[None]:
        """A user counts once however many sockets they have. Strangers cannot be told apart."""
        person = user.pk if user else object()
        self._people[person] += 1
        try:
            yield
        finally:
            self._people[person] -= 1
            if not self._people[person]:
                del self._people[person]

    def enter(self, socket: SocketConsumer) -> None:
        self._shown[socket] = ""
        self._newcomer.set()

    def exit(self, socket: SocketConsumer) -> None:
        del self._shown[socket]

    async def _refresh(self) -> None:
        with suppress(TimeoutError):
            pause = REFRESH_EVERY - SHORTEST_PAUSE if self._shown else None
            await asyncio.wait_for(self._newcomer.wait(), pause)
        self._newcomer.clear()
        sockets = list(self._shown)  # whoever comes during the query waits for a fresh one
        page = await database_sync_to_async(public_rooms)()
        text = encode(HallMessage(len(self._people), page.rooms))
        for socket in sockets:
            if self._shown.get(socket, text) != text:
                self._shown[socket] = text
                await socket.deliver(text)
        await asyncio.sleep(SHORTEST_PAUSE)


class HallConsumer(SocketConsumer):
    async def connect(self) -> None:
        local_hall().enter(self)

    async def disconnect(self, code: int) -> None:
        local_hall().exit(self)


def local_hall() -> Hall:
    return _hall_on(asyncio.get_running_loop())


@cache
def _hall_on(loop: asyncio.AbstractEventLoop) -> Hall:
    return Hall()
