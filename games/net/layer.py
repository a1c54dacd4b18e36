"""The channel layer within one process. Like the one over Redis, it may lose any message."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any, Protocol, cast

from channels.layers import BaseChannelLayer, channel_layers

from games.core.contract import GAME_FAULTS
from games.net.delivery.envelopes import Envelope
from games.net.metrics import DROPS

logger = logging.getLogger(__name__)

CAPACITY = 10_000  # This limits the messages that wait in a channel that has no listener.

Outgoing = tuple[str, bool, Sequence[Envelope]]  # The flag is true if the address is a group's.
Listener = Callable[[Any], None]  # It is called with each envelope that reaches its channel.


class Layer(Protocol):
    """What relays and workers need of a channel layer.

    A listener is called without a task or a queue in between. It must not send, as the layer may
    be calling it from inside another's send.
    """

    send_interval: float  # A relay waits these seconds between sends, which batches commands.

    async def listen(self, listener: Listener) -> str:
        """Return a new channel."""

    def stop_listening(self, channel: str) -> None: ...
    async def group_add(self, group: str, channel: str) -> None: ...
    async def group_discard(self, group: str, channel: str) -> None: ...
    async def send_all(self, messages: Sequence[Outgoing]) -> None: ...


def hand_over(listener: Listener, envelopes: Sequence[Envelope]) -> None:
    """A failure costs only its own envelope, and not the other rooms' or the sender."""
    for envelope in envelopes:
        try:
            listener(envelope)
        except GAME_FAULTS:
            logger.exception("An envelope could not be handled")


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
        self._takers: dict[str, Callable[[Any], None]] = {}
        self._mailboxes: dict[str, Mailbox] = {}
        self._groups: dict[str, set[str]] = {}
        self._serials = count()

    async def listen(self, listener: Listener) -> str:
        return self._open(partial(hand_over, listener))

    def stop_listening(self, channel: str) -> None:
        self._takers.pop(channel, None)

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, set())
        members.discard(channel)
        if not members:
            self._groups.pop(group, None)

    async def send_all(self, messages: Sequence[Outgoing]) -> None:
        for message in messages:
            self.send_now(*message)

    def send_now(self, address: str, is_group: bool, message: Any) -> None:
        for channel in self._groups.get(address, ()) if is_group else (address,):
            if take := self._takers.get(channel):
                take(message)

    def _open(self, take: Callable[[Any], None]) -> str:
        channel = f"local.{next(self._serials)}"
        self._takers[channel] = take
        return channel

    # The rest of what Channels asks of a layer, for its own kind of consumer

    async def new_channel(self) -> str:
        mailbox = Mailbox(self.capacity)
        self._mailboxes[channel := self._open(mailbox.put_nowait)] = mailbox
        return channel

    async def receive(self, channel: str) -> Any:
        try:
            return await self._mailboxes[channel].get()
        except asyncio.CancelledError:  # The channel's reader is stopping.
            del self._mailboxes[channel], self._takers[channel]
            raise

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        self.send_now(channel, False, message)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        self.send_now(group, True, message)
