"""The channel layer within one process. Like the one over Redis, it may lose any message."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Any, Protocol

from channels.layers import BaseChannelLayer

from games.net.metrics import DROPS

CAPACITY = 10_000  # of one channel

Parcel = tuple[str, bool, dict[str, Any]]  # an address, whether it is a group's, and a message


class Layer(Protocol):
    """What a worker needs of a channel layer: Channels' own methods, and `send_all`."""

    async def new_channel(self) -> str: ...
    async def receive(self, channel: str) -> dict[str, Any]: ...
    async def group_add(self, group: str, channel: str) -> None: ...
    async def group_discard(self, group: str, channel: str) -> None: ...
    async def group_send(self, group: str, message: dict[str, Any]) -> None: ...
    async def send_all(self, parcels: Sequence[Parcel]) -> None: ...


class Mailbox(asyncio.Queue[Any]):
    def put_nowait(self, message: Any) -> None:
        if self.full():
            DROPS.labels("post").inc()
        else:
            super().put_nowait(message)


class LocalChannelLayer(BaseChannelLayer):
    """Behaves like Redis pub/sub: a message with nobody to take it, or no space, is lost.

    Channels' own in-memory layer scans every channel on each receive and copies every message.
    """

    extensions = ["groups"]

    def __init__(self, capacity: int = CAPACITY) -> None:
        super().__init__(capacity=capacity)
        self._queues: dict[str, asyncio.Queue[dict[str, Any]]] = {}
        self._groups: dict[str, set[str]] = {}
        self._serials = count()

    async def new_channel(self) -> str:
        channel = f"local.{next(self._serials)}"
        self._queues[channel] = Mailbox(self.capacity)
        return channel

    async def receive(self, channel: str) -> dict[str, Any]:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            del self._queues[channel]  # its owner is stopping
            raise

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        if queue := self._queues.get(channel):
            queue.put_nowait(message)

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, set())
        members.discard(channel)
        if not members:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)

    async def send_all(self, parcels: Sequence[Parcel]) -> None:
        for address, is_group, message in parcels:
            for channel in self._groups.get(address, ()) if is_group else (address,):
                await self.send(channel, message)
