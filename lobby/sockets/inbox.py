"""The socket that every page has. In each process, one query serves all of them."""

import asyncio
from collections.abc import Sequence

from django.utils import translation
from msgspec import Struct

from games.core.protocol import encode
from games.net.consumer import SocketConsumer
from games.net.tasks import keep_running, now_ms, per_loop, wait_and_clear
from lobby.inbox import AnyEntry, entries_for
from lobby.inbox_items import Item
from lobby.sockets.database import in_database

REFRESH_EVERY_MS = 1000
MIN_PAUSE_SECONDS = 0.2  # Those who arrive during the pause share one extra query.


class InboxMessage(Struct, tag="inbox"):
    items: Sequence[Item]


class InboxConsumer(SocketConsumer):
    def __init__(self, user: int | None, language: str) -> None:
        super().__init__()
        self.user = user
        self.language = language
        self.shown: Sequence[AnyEntry] | None = None

    async def connect(self) -> None:
        if self.user is None:  # A stranger is here only for notices, which reach every socket.
            self.show([])
        else:
            local_inboxes().enter(self, self.user)

    async def disconnect(self, code: int) -> None:
        local_inboxes().exit(self)

    def show(self, entries: Sequence[AnyEntry]) -> None:
        if entries != self.shown:
            self.shown = entries
            with translation.override(self.language):
                items = [entry.item() for entry in entries]
            self.deliver(encode(InboxMessage(items)))


class Inboxes:
    def __init__(self) -> None:
        self._users: dict[InboxConsumer, int] = {}
        self._newcomer = asyncio.Event()
        self._due_to_all = 0
        self._task = keep_running(self._refresh)

    def enter(self, socket: InboxConsumer, user: int) -> None:
        self._users[socket] = user
        self._newcomer.set()

    def exit(self, socket: InboxConsumer) -> None:
        self._users.pop(socket, None)

    async def _refresh(self) -> None:
        pause = max(0, self._due_to_all - now_ms() + 1) / 1000
        await wait_and_clear(self._newcomer, pause if self._users else None)
        if to_all := (now := now_ms()) >= self._due_to_all:
            self._due_to_all = now + REFRESH_EVERY_MS
        if due := {
            each: user for each, user in self._users.items() if to_all or each.shown is None
        }:
            entries = await in_database(entries_for)(set(due.values()))
            for socket, user in due.items():
                socket.show(entries[user])
            await asyncio.sleep(MIN_PAUSE_SECONDS)


local_inboxes = per_loop(Inboxes)
