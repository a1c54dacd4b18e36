"""Queues what a worker sends, so that its rooms never wait for the channel layer."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterable

from games.net.delivery.envelopes import Ack, Acks, ToRelay
from games.net.delivery.worker_session import WorkerSession, WorkerSessions
from games.net.layer import Layer, Outgoing
from games.net.metrics import DROPS
from games.net.tasks import wait_and_clear

CAPACITY = 20_000  # Beyond it the oldest envelopes are lost, which relays notice and make up for.
ACK_EVERY_SECONDS = 0.2  # Acks are sent together, but well before a relay would repeat itself.
MAX_BUNDLE = 100  # Redis drops a reader that is far behind, so one message must stay small.


def bundled(queued: Iterable[tuple[str, bool, ToRelay]]) -> list[Outgoing]:
    """Make one message of a relay's envelopes, as each message costs Redis and both its ends."""
    messages: list[Outgoing] = []
    bundles: dict[str, list[ToRelay]] = {}
    for address, is_group, envelope in queued:
        if is_group:
            messages.append((address, True, [envelope]))
            bundles.clear()  # Any relay may be in the group, and nothing may overtake this.
        elif (bundle := bundles.get(address)) and len(bundle) < MAX_BUNDLE:
            bundle.append(envelope)
        else:
            bundles[address] = bundle = [envelope]
            messages.append((address, False, bundle))
    return messages


class Outbox:
    def __init__(self, layer: Layer, channel: str) -> None:
        self._layer = layer
        self._channel = channel
        self._queue: deque[tuple[str, bool, ToRelay]] = deque(maxlen=CAPACITY)
        self._owed: dict[WorkerSession, WorkerSessions] = {}
        self._acks_due = asyncio.Event()
        self._send_due = asyncio.Event()

    def add(self, address: str, envelope: ToRelay, *, is_group: bool = False) -> None:
        if not self._queue:
            self._send_due.set()
        elif len(self._queue) == CAPACITY:
            DROPS.labels("post").inc()
        self._queue.append((address, is_group, envelope))

    def owe_ack(self, session: WorkerSession, sessions: WorkerSessions) -> None:
        if not session.taken:  # The relay sends no command until it has a session's first ack.
            self.add(session.relay, Acks(self._channel, [sessions.ack(session)]))
            return
        if not self._owed:
            self._acks_due.set()
        self._owed[session] = sessions

    async def add_acks_when_due(self) -> None:
        await wait_and_clear(self._acks_due, None)
        self.add_acks()
        await asyncio.sleep(ACK_EVERY_SECONDS)

    async def send_when_due(self) -> None:
        await self._send_due.wait()
        self._send_due.clear()
        await self._send()

    async def flush(self) -> None:
        self.add_acks()
        await self._send()

    def add_acks(self) -> None:
        """Acks join the same queue, as an ack must not overtake a message that it counts."""
        acks: defaultdict[str, list[Ack]] = defaultdict(list)
        for session, sessions in self._owed.items():
            acks[session.relay].append(sessions.ack(session))
        self._owed.clear()
        for relay, each in acks.items():
            self.add(relay, Acks(self._channel, each))

    async def _send(self) -> None:
        queued = list(self._queue)
        self._queue.clear()
        try:
            await self._layer.send_all(bundled(queued))
        except Exception:
            DROPS.labels("post").inc(len(queued) + len(self._queue))
            self._queue.clear()  # They would be out of date by the time that the layer is back.
            raise
