"""The channel layer of a site that is one process."""

import asyncio
from itertools import count
from typing import Any

from channels.layers import BaseChannelLayer

from games.net.metrics import DROPS


class LocalChannelLayer(BaseChannelLayer):
    """Behaves like Redis pub/sub: a message with nobody to take it, or no space, is lost.

    Channels' own in-memory layer scans every channel on each receive and copies every message.
    """

    extensions = ["groups"]

    def __init__(self, capacity: int = 10_000) -> None:
        super().__init__(capacity=capacity)
        self._queues: dict[str, asyncio.Queue[dict[str, Any]]] = {}
        self._groups: dict[str, set[str]] = {}
        self._serials = count()

    async def new_channel(self) -> str:
        channel = f"local.{next(self._serials)}"
        self._queues[channel] = asyncio.Queue(self.capacity)
        return channel

    async def receive(self, channel: str) -> dict[str, Any]:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            del self._queues[channel]  # its owner is stopping
            raise

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        if queue := self._queues.get(channel):
            try:
                queue.put_nowait(message)
            except asyncio.QueueFull:
                DROPS.labels("post").inc()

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
