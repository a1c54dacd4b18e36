"""What a worker has to send, kept in order so that the scheduler never waits for the layer."""

import asyncio
from collections import defaultdict, deque

from games.net.delivery.envelopes import Ack, Acks, ToRelay, seal
from games.net.delivery.worker_session import WorkerSession, WorkerSessions
from games.net.layer import Layer, Outgoing
from games.net.metrics import DROPS
from games.net.tasks import wait_and_clear

CAPACITY = 20_000  # past it the oldest posts are lost, which relays notice and repair
RECEIPTS_EVERY = 0.2  # seconds at most: well before a relay would repeat itself


class Outbox:
    def __init__(self, layer: Layer, channel: str) -> None:
        self._layer = layer
        self._channel = channel
        self._parcels: deque[Outgoing] = deque(maxlen=CAPACITY)
        self._owed: dict[WorkerSession, WorkerSessions] = {}
        self._receipts_due = asyncio.Event()
        self._wake = asyncio.Event()

    def to_group(self, group: str, post: ToRelay) -> None:
        self._add(group, post, is_group=True)

    def to_relay(self, relay: str, post: ToRelay) -> None:
        self._add(relay, post, is_group=False)

    def owe_receipt(self, line: WorkerSession, lines: WorkerSessions) -> None:
        if not line.taken:  # the relay holds its sockets back until it has this one
            self.to_relay(line.relay, Acks(self._channel, [lines.receipt(line)]))
            return
        if not self._owed:
            self._receipts_due.set()
        self._owed[line] = lines

    def answer(self, relay: str) -> None:
        """Show a relay that this worker is alive."""
        self.to_relay(relay, Acks(self._channel, ()))

    async def write_receipts(self) -> None:
        await wait_and_clear(self._receipts_due, None)
        self._add_receipts()
        await asyncio.sleep(RECEIPTS_EVERY)

    async def send_next(self) -> None:
        await self._wake.wait()
        self._wake.clear()
        await self._send()

    async def flush(self) -> None:
        self._add_receipts()
        await self._send()

    def _add_receipts(self) -> None:
        """Behind the posts, as a receipt must not overtake one that it counts."""
        receipts: defaultdict[str, list[Ack]] = defaultdict(list)
        for line, lines in self._owed.items():
            receipts[line.relay].append(lines.receipt(line))
        self._owed.clear()
        for relay, each in receipts.items():
            self.to_relay(relay, Acks(self._channel, each))

    async def _send(self) -> None:
        parcels = list(self._parcels)
        self._parcels.clear()
        try:
            await self._layer.send_all(parcels)
        except Exception:
            DROPS.labels("post").inc(len(parcels) + len(self._parcels))
            self._parcels.clear()  # stale by the time the layer is back
            raise

    def _add(self, address: str, post: ToRelay, *, is_group: bool) -> None:
        if not self._parcels:
            self._wake.set()
        elif len(self._parcels) == CAPACITY:
            DROPS.labels("post").inc()
        self._parcels.append((address, is_group, seal(post)))
