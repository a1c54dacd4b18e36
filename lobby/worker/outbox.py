"""What a worker has to send, kept in order so that the scheduler never waits for the layer."""

import asyncio
from collections import defaultdict, deque

from channels.layers import BaseChannelLayer

from games.net.post import Receipt, Receipts, ToRelay, room_group, seal

CAPACITY = 20_000  # past it the oldest posts are lost, which relays notice and repair


class Outbox:
    def __init__(self, layer: BaseChannelLayer, channel: str) -> None:
        self._layer = layer
        self._channel = channel
        self._posts: deque[tuple[str, bool, ToRelay]] = deque(maxlen=CAPACITY)
        self._receipts: defaultdict[str, dict[str, Receipt]] = defaultdict(dict)
        self._wake = asyncio.Event()

    def to_room(self, room: str, post: ToRelay) -> None:
        self._posts.append((room_group(room), True, post))
        self._wake.set()

    def to_relay(self, relay: str, post: ToRelay) -> None:
        self._posts.append((relay, False, post))
        self._wake.set()

    def add_receipt(self, relay: str, receipt: Receipt) -> None:
        self._receipts[relay][receipt.room] = receipt
        self._wake.set()

    def answer(self, relay: str) -> None:
        """Show a relay that this worker is alive."""
        self.to_relay(relay, Receipts(self._channel, ()))

    async def send_next(self) -> None:
        await self._wake.wait()
        self._wake.clear()
        await self.flush()

    async def flush(self) -> None:
        # Receipts go last, together: one must not overtake a post that it counts.
        while self._receipts:
            relay, receipts = self._receipts.popitem()
            self._posts.append((relay, False, Receipts(self._channel, list(receipts.values()))))
        while self._posts:
            address, is_group, post = self._posts.popleft()
            send = self._layer.group_send if is_group else self._layer.send
            await send(address, seal(post))
