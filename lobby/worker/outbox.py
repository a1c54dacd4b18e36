"""What a worker has to send, kept in order so that the scheduler never waits for the layer."""

import asyncio
from collections import defaultdict, deque

from channels.layers import BaseChannelLayer

from games.net.metrics import DROPS
from games.net.post import Receipt, Receipts, ToRelay, room_group, seal
from games.net.running import stirred

CAPACITY = 20_000  # past it the oldest posts are lost, which relays notice and repair


class Outbox:
    def __init__(self, layer: BaseChannelLayer, channel: str) -> None:
        self._layer = layer
        self._channel = channel
        self._posts: deque[tuple[str, bool, ToRelay]] = deque(maxlen=CAPACITY)
        self._receipts: defaultdict[str, dict[str, Receipt]] = defaultdict(dict)
        self._wake = asyncio.Event()

    def to_room(self, room: str, post: ToRelay) -> None:
        self._add(room_group(room), post, is_group=True)

    def to_relay(self, relay: str, post: ToRelay) -> None:
        self._add(relay, post, is_group=False)

    def add_receipt(self, relay: str, receipt: Receipt) -> None:
        self._receipts[relay][receipt.room] = receipt
        self._wake.set()

    def answer(self, relay: str) -> None:
        """Show a relay that this worker is alive."""
        self.to_relay(relay, Receipts(self._channel, ()))

    async def send_next(self) -> None:
        await stirred(self._wake, None)
        await self.flush()

    async def flush(self) -> None:
        # Receipts go last, together: one must not overtake a post that it counts.
        while self._receipts:
            relay, receipts = self._receipts.popitem()
            self._posts.append((relay, False, Receipts(self._channel, list(receipts.values()))))
        # Only those that are here now, or a busy worker would never get to the next receipts.
        for _ in range(len(self._posts)):
            address, is_group, post = self._posts.popleft()
            send = self._layer.group_send if is_group else self._layer.send
            try:
                await send(address, seal(post))
            except Exception:
                DROPS.labels("post").inc(1 + len(self._posts))
                self._posts.clear()  # stale by the time the layer is back
                raise

    def _add(self, address: str, post: ToRelay, *, is_group: bool) -> None:
        if len(self._posts) == CAPACITY:
            DROPS.labels("post").inc()
        self._posts.append((address, is_group, post))
        self._wake.set()
