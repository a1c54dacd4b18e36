"""The hall's live list of rooms. Everybody in the hall shares one query and one encoding."""

import asyncio
from collections.abc import Sequence

from django.urls import reverse
from msgspec import Struct

from games.core.protocol import encode
from games.net.consumer import SocketConsumer
from games.net.tasks import keep_running, now_ms, per_loop, wait_and_clear
from lobby.rooms.finding import Listing, public_rooms
from lobby.sockets.database import in_database
from lobby.sockets.socket_registry import local_sockets

REFRESH_EVERY_MS = 1000
MIN_PAUSE_SECONDS = 0.2  # Those who arrive during the pause share one extra refresh.


class HallMessage(Struct, tag="hall", omit_defaults=True):
    online: int
    rooms: Sequence[Listing]
    next: str | None = None


class Hall:
    def __init__(self) -> None:
        self._shown: dict[SocketConsumer, str] = {}  # Each socket was last sent this text.
        self._newcomer = asyncio.Event()
        self._due_to_all = 0
        self._task = keep_running(self._refresh)

    def enter(self, socket: SocketConsumer) -> None:
        self._shown[socket] = ""
        self._newcomer.set()

    def exit(self, socket: SocketConsumer) -> None:
        del self._shown[socket]

    async def _refresh(self) -> None:
        pause = max(0, self._due_to_all - now_ms() + 1) / 1000
        await wait_and_clear(self._newcomer, pause if self._shown else None)
        # Whoever comes during the query waits for a fresh one.
        if (now := now_ms()) >= self._due_to_all:
            sockets, self._due_to_all = list(self._shown), now + REFRESH_EVERY_MS
        else:
            sockets = [socket for socket, text in self._shown.items() if not text]
        page = await in_database(public_rooms)()
        more = reverse("rooms", query={"before": page.before}) if page.before else None
        text = encode(HallMessage(local_sockets().online(), page.rooms, more))
        for socket in sockets:
            if self._shown.get(socket, text) != text:
                self._shown[socket] = text
                socket.deliver(text)
        await asyncio.sleep(MIN_PAUSE_SECONDS)


class HallConsumer(SocketConsumer):
    async def connect(self) -> None:
        local_hall().enter(self)

    async def disconnect(self, code: int) -> None:
        local_hall().exit(self)


local_hall = per_loop(Hall)
