"""A web process's one connection to the channel layer, shared by all its sockets."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from games.core.protocol import CloseCode, Error, Outage, encode
from games.core.room.effects import Ask, Close, Enter, Private, Send, Snapshot, SocketId
from games.net.delivery.envelopes import (
    WORKERS,
    Acks,
    Batch,
    Batches,
    DirectMessage,
    GroupMessage,
    NoSuchRoom,
    ToRelay,
    open_at_relay,
    room_group,
    seal,
)
from games.net.delivery.relay_session import REPEAT_AFTER_MS, RelaySession
from games.net.layer import Layer, site_layer
from games.net.tasks import keep_running, now_ms, per_loop

PULSE_EVERY = 0.5  # seconds
OUTAGE = encode(Outage("The server is in trouble. Your match is safe, and will go on."))
NO_SUCH_ROOM = Error("no_such_room", "There is no open room at this address.")


class Socket(Protocol):
    def greet(self, texts: Sequence[str]) -> None: ...
    def deliver(self, text: str) -> None: ...
    def dismiss(self, code: CloseCode) -> None: ...


class Relay:
    """Joins each room's group once, and hands what arrives to the local sockets."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._channel: str | None = None
        self._subscribed = asyncio.Event()
        self._links: dict[str, RelaySession] = {}
        self._sockets: dict[SocketId, Socket] = {}
        self._joined: set[str] = set()
        self._stirred: set[str] = set()  # rooms that may have something to send
        self._wake = asyncio.Event()
        self._worker_heard = asyncio.Event()
        jobs = (self._receive, self._send, self._beat, self._pulse)
        self._tasks = [keep_running(job) for job in jobs]

    def enter(self, room: str, enter: Enter, socket: Socket) -> None:
        self._sockets[enter.socket] = socket
        if room not in self._links:
            self._links[room] = RelaySession(room)
        self._links[room].enter(enter)
        self._stir(room)

    def ask(self, room: str, ask: Ask) -> None:
        if (link := self._links.get(room)) and ask.socket in link.entered:
            link.ask(ask)
            self._stir(room)

    def exit(self, room: str, socket: SocketId) -> None:
        del self._sockets[socket]
        if (link := self._links.get(room)) and socket in link.entered:
            link.exit(socket)
            self._stir(room)

    async def hear_a_worker(self) -> None:
        """Returns once a message has gone through the layer to a worker and back."""
        self._worker_heard.clear()
        await self._call_workers()
        await self._worker_heard.wait()

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _stir(self, room: str) -> None:
        if not self._stirred:
            self._wake.set()
        self._stirred.add(room)

    async def _own_channel(self) -> str:
        await self._subscribed.wait()
        assert self._channel
        return self._channel

    async def _call_workers(self) -> None:
        await self._layer.group_send(WORKERS, seal(Batches(await self._own_channel(), ())))

    async def _pulse(self) -> None:
        await self._call_workers()
        await asyncio.sleep(PULSE_EVERY)

    async def _beat(self) -> None:
        await asyncio.sleep(REPEAT_AFTER_MS / 1000)
        now = now_ms()
        for room in self._joined - self._links.keys():
            self._stir(room)
        for link in self._links.values():
            if link.done or not link.is_at_rest(now):
                self._stir(link.room)
                if link.falls_silent(now):
                    for socket in link.welcomed():
                        self._sockets[socket].deliver(OUTAGE)

    async def _send(self) -> None:
        await self._wake.wait()
        self._wake.clear()
        rooms, self._stirred = self._stirred, set()
        channel, now = await self._own_channel(), now_ms()
        batches: defaultdict[str | None, list[Batch]] = defaultdict(list)
        for room in rooms:
            link = self._links.get(room)
            if link is None or link.done:
                self._links.pop(room, None)
                self._joined.discard(room)  # first: the layer forgets the group even if it fails
                await self._layer.group_discard(room_group(room), channel)
                continue
            if room not in self._joined:
                await self._layer.group_add(room_group(room), channel)
                self._joined.add(room)
            if batch := link.next_batch(now):
                batches[link.worker].append(batch)
        posts = {worker: seal(Batches(channel, each)) for worker, each in batches.items()}
        await self._layer.send_all([(to or WORKERS, not to, post) for to, post in posts.items()])
        await asyncio.sleep(self._layer.pace)

    async def _receive(self) -> None:
        if self._channel is None:
            self._channel = await self._layer.new_channel()
            self._subscribed.set()
        self._take(open_at_relay(await self._layer.receive(self._channel)))

    def _take(self, post: ToRelay) -> None:
        if isinstance(post, Acks):
            self._take_receipts(post)
        elif (link := self._links.get(post.room)) is None:
            return
        elif isinstance(post, NoSuchRoom):
            del self._links[post.room]
            for socket in filter(None, map(self._sockets.get, link.entered)):
                socket.deliver(encode(NO_SUCH_ROOM))
                socket.dismiss(CloseCode.NO_SUCH_ROOM)
        elif link.accepts(post):
            self._pass_on(link, post)
        else:
            self._stir(link.room)

    def _take_receipts(self, post: Acks) -> None:
        self._worker_heard.set()
        now = now_ms()
        for receipt in post.receipts:
            if link := self._links.get(receipt.room):
                link.take_receipt(post.worker, receipt, now)
                if link.has_news:
                    self._stir(link.room)

    def _pass_on(self, link: RelaySession, post: GroupMessage | DirectMessage) -> None:
        if link.has_news:
            self._stir(link.room)
        if isinstance(post, DirectMessage):
            for private in post.contents:
                self._hand_over(link, private)
            return
        text, skip = post.broadcast.text, post.broadcast.skip
        for socket, deliver in link.greeted.items():
            if socket not in skip:
                deliver(text)

    def _hand_over(self, link: RelaySession, private: Private) -> None:
        if (socket := self._sockets.get(private.socket)) is None:
            return
        match private:
            case Snapshot(texts=texts):
                link.greeted[private.socket] = socket.deliver
                socket.greet(texts)
            case Send(text=text) if private.socket in link.greeted:
                socket.deliver(text)
            case Close(code=code):
                socket.dismiss(code)


local_relay = per_loop(lambda: Relay(site_layer()))
