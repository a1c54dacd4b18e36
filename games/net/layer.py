"""The channel layer within one process. Like the one over Redis, it may lose any message."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Any, Protocol, cast

from channels.layers import BaseChannelLayer, channel_layers

from games.net.metrics import DROPS

CAPACITY = 10_000  # This limits the messages that wait in one channel.

Outgoing = tuple[str, bool, dict[str, Any]]  # The flag is true if the address is a group's.


class Layer(Protocol):
    """What relays and workers need of a channel layer: Channels' own methods, and `send_all`."""

    send_interval: float  # A relay waits these seconds between sends, which batches commands.

    async def new_channel(self) -> str: ...
    async def receive(self, channel: str) -> dict[str, Any]: ...
    async def group_add(self, group: str, channel: str) -> None: ...
    async def group_discard(self, group: str, channel: str) -> None: ...
    async def group_send(self, group: str, message: dict[str, Any]) -> None: ...
    async def send_all(self, messages: Sequence[Outgoing]) -> None: ...


def site_layer() -> Layer:
    return cast(Layer, channel_layers["default"])


class Mailbox:
    """A queue for one reader, which is cheaper than asyncio's. What does not fit is lost."""

    __slots__ = ("_capacity", "_messages", "_reader")

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        # It is mostly short, and even an empty deque takes 760 bytes.
        self._messages: list[Any] = []
        self._reader: asyncio.Future[None] | None = None

    def __len__(self) -> int:
        return len(self._messages)

    def empty(self) -> bool:
        return not self._messages

    def put_nowait(self, message: Any) -> None:
        if len(self._messages) >= self._capacity:
            DROPS.labels("post").inc()
            return
        self._messages.append(message)
        if self._reader and not self._reader.done():
            self._reader.set_result(None)

    async def get(self) -> Any:
        while not self._messages:
            self._reader = asyncio.get_running_loop().create_future()
            await self._reader
        return self._messages.pop(0)


class LocalChannelLayer(BaseChannelLayer):
    """Behaves like Redis pub/sub: a message is lost if nobody listens or there is no space.

    Channels' own in-memory layer scans every channel on each receive and copies every message.
    """

    extensions = ["groups"]
    send_interval = 0.01

    def __init__(self, capacity: int = CAPACITY) -> None:
        super().__init__(capacity=capacity)
        self._queues: dict[str, Mailbox] = {}
        self._groups: dict[str, set[str]] = {}
        self._serials = count()

    async def new_channel(self) -> str:
        channel = f"local.{next(self._serials)}"
        self._queues[channel] = Mailbox(self.capacity)
        return channel

    async def receive(self, channel: str) -> Any:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            del self._queues[channel]  # The channel's reader is stopping.
            raise

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        if (queue := self._queues.get(channel)) is not None:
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

    async def send_all(self, messages: Sequence[Outgoing]) -> None:
        for address, is_group, message in messages:
            for channel in self._groups.get(address, ()) if is_group else (address,):
                await self.send(channel, message)
