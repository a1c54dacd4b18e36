"""A web process's one connection to the channel layer, which all its rooms' sockets share."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from games.core.messages import Message
from games.core.protocol import CloseCode, Error, Outage, encode
from games.core.room.commands import Ask, Enter, Input, Quiet
from games.core.room.effects import Close, DirectDelivery, Send, Snapshot, SocketId
from games.net.delivery import envelopes
from games.net.delivery.envelopes import WORKERS, Batches, DirectMessage, GroupMessage, room_group
from games.net.delivery.relay_session import REPEAT_AFTER_MS, RelaySession
from games.net.layer import Layer, LocalChannelLayer, Outgoing, site_layer
from games.net.tasks import keep_running, now_ms, per_loop

CALL_WORKERS_EVERY_SECONDS = 0.5
OUTAGE = encode(Outage(Message.OUTAGE.sentence, Message.OUTAGE.key, {}))


class Socket(Protocol):
    welcomed: bool

    def deliver_snapshot(self, texts: Sequence[str]) -> None: ...
    def deliver(self, text: str) -> None: ...
    def close_with(self, code: CloseCode) -> None: ...


class Relay:
    """Sends sockets' commands to their rooms' workers, and hands the answers to the sockets."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._local_layer = layer if isinstance(layer, LocalChannelLayer) else None
        self._channel = ""
        self._subscribing = asyncio.Lock()
        self._sessions: dict[str, RelaySession] = {}
        self._sockets: dict[SocketId, Socket] = {}
        self._joined: set[str] = set()  # The relay is in these rooms' groups.
        self._pending: set[str] = set()  # These rooms may have something to send.
        self._send_due = asyncio.Event()
        self._worker_heard = asyncio.Event()
        jobs = (self._send, self._check_sessions, self._keep_calling_workers)
        self._tasks = [keep_running(job) for job in jobs]

    def enter(self, room: str, enter: Enter, socket: Socket) -> None:
        self._sockets[enter.socket] = socket
        if room not in self._sessions:
            self._sessions[room] = RelaySession(room)
        self._sessions[room].enter(enter)
        self._mark_pending(room)

    def ask(self, room: str, ask: Ask) -> None:
        if (session := self._sessions.get(room)) and ask.socket in session.entered:
            session.ask(ask)
            # An input that waited for the next send could miss a frame. Other commands do wait, as
            # they then share commits. So does any input that has to cross Redis.
            if type(ask) is Input and self._local_layer and room not in self._pending:
                if batch := session.next_batch(now_ms()):
                    self._local_layer.send_now(*self._addressed(session.worker, [batch]))
            else:
                self._mark_pending(room)

    def report_quiet(self, room: str, quiet: Quiet) -> None:
        if (session := self._sessions.get(room)) and quiet.socket in session.entered:
            session.report_quiet(quiet)
            self._mark_pending(room)

    def exit(self, room: str, socket: SocketId) -> None:
        del self._sockets[socket]
        if (session := self._sessions.get(room)) and socket in session.entered:
            session.exit(socket)
            self._mark_pending(room)

    async def hear_a_worker(self) -> None:
        """Return once a message has gone through the layer to a worker and back."""
        self._worker_heard.clear()
        await self._call_workers()
        await self._worker_heard.wait()

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._layer.stop_listening(self._channel)

    def _mark_pending(self, room: str) -> None:
        if not self._pending:
            self._send_due.set()
        self._pending.add(room)

    async def _subscribe(self) -> None:
        async with self._subscribing:
            self._channel = self._channel or await self._layer.listen(self._receive)

    def _addressed(self, worker: str | None, batches: Sequence[envelopes.Batch]) -> Outgoing:
        return worker or WORKERS, not worker, [Batches(self._channel, batches)]

    async def _call_workers(self) -> None:
        await self._subscribe()
        await self._layer.send_all([self._addressed(None, ())])

    async def _keep_calling_workers(self) -> None:
        """A worker pauses its rooms if it hears no relay, as nobody could be playing in them."""
        await self._call_workers()
        await asyncio.sleep(CALL_WORKERS_EVERY_SECONDS)

    async def _check_sessions(self) -> None:
        await asyncio.sleep(REPEAT_AFTER_MS / 1000)
        now = now_ms()
        for room in self._joined - self._sessions.keys():
            self._mark_pending(room)
        for session in self._sessions.values():
            if session.done or not session.is_idle(now):
                self._mark_pending(session.room)
                if session.outage_begins(now):
                    for socket in map(self._sockets.__getitem__, session.entered):
                        if socket.welcomed:
                            socket.deliver(OUTAGE)

    async def _send(self) -> None:
        await self._send_due.wait()
        if not self._channel:
            await self._subscribe()
        self._send_due.clear()
        rooms, self._pending = self._pending, set()
        channel, now = self._channel, now_ms()
        batches: defaultdict[str | None, list[envelopes.Batch]] = defaultdict(list)
        for room in rooms:
            session = self._sessions.get(room)
            if session is None or session.done:
                self._sessions.pop(room, None)
                self._joined.discard(room)  # The layer forgets the group even if this call fails.
                await self._layer.group_discard(room_group(room), channel)
                continue
            if room not in self._joined:
                await self._layer.group_add(room_group(room), channel)
                self._joined.add(room)
            if batch := session.next_batch(now):
                batches[session.worker].append(batch)
        await self._layer.send_all([self._addressed(*each) for each in batches.items()])
        await asyncio.sleep(self._layer.send_interval)

    def _receive(self, envelope: envelopes.ToRelay) -> None:
        if isinstance(envelope, envelopes.Acks):
            self._take_acks(envelope)
        elif (session := self._sessions.get(envelope.room)) is None:
            return
        elif isinstance(envelope, envelopes.NoSuchRoom):
            del self._sessions[envelope.room]
            for socket in filter(None, map(self._sockets.get, session.entered)):
                socket.deliver(encode(Error.of(Message.NO_SUCH_ROOM)))
                socket.close_with(CloseCode.NO_SUCH_ROOM)
        elif session.accepts(envelope):
            self._deliver(session, envelope)
        else:
            self._mark_pending(session.room)

    def _take_acks(self, envelope: envelopes.Acks) -> None:
        self._worker_heard.set()
        now = now_ms()
        for ack in envelope.acks:
            if session := self._sessions.get(ack.room):
                session.take_ack(envelope.worker, ack, now)
                if session.has_unsent:
                    self._mark_pending(session.room)

    def _deliver(self, session: RelaySession, message: GroupMessage | DirectMessage) -> None:
        if session.has_unsent:
            self._mark_pending(session.room)
        if isinstance(message, DirectMessage):
            for delivery in message.deliveries:
                self._deliver_to_one(session, delivery)
            return
        text, skip = message.broadcast.text, message.broadcast.skip
        for socket, deliver in session.listeners.items():
            if socket not in skip:
                deliver(text)

    def _deliver_to_one(self, session: RelaySession, delivery: DirectDelivery) -> None:
        if (socket := self._sockets.get(delivery.socket)) is None:
            return
        match delivery:
            case Snapshot():
                session.listeners[delivery.socket] = socket.deliver
                socket.deliver_snapshot(delivery.texts)
            case Send() if delivery.socket in session.listeners:
                socket.deliver(delivery.text)
            case Close():
                socket.close_with(delivery.code)


local_relay = per_loop(lambda: Relay(site_layer()))
