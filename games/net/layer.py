"""The channel layers: one within a process, and one over Redis. Both may lose any message."""

import asyncio
from itertools import count
from typing import Any

from channels.layers import BaseChannelLayer
from channels_redis.pubsub import RedisPubSubChannelLayer

from games.net.metrics import DROPS

CAPACITY = 10_000  # of one channel


class Mailbox(asyncio.Queue[Any]):
    def put_nowait(self, message: Any) -> None:
        if self.full():
            DROPS.labels("post").inc()
        else:
            super().put_nowait(message)


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """Pub/sub, as the other Redis layer shares a capacity of 100 among a process's channels."""

    async def new_channel(self) -> str:
        layer = self._get_layer()
        channel: str = await layer.new_channel()
        layer.channels[channel] = Mailbox(CAPACITY)  # its own queue has no bound
        return channel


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
