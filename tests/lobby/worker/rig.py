"""A relay and workers on one event loop, with the real database."""

import asyncio
import json
import random
from itertools import count

from asgiref.sync import sync_to_async

from games import TickGame, registry
from games.core.match.journal import Player
from games.core.protocol import decode
from games.core.room.commands import Enter, command_for
from games.net.layer import LocalChannelLayer
from games.net.relay import Relay
from lobby.models import User
from lobby.rooms.creating import create_room
from lobby.worker import leases
from lobby.worker.worker import Worker
from tests.site import PATIENCE


def claim(worker, code):
    return next(iter(leases.claim(worker, [code])[0]), None)


class LossyLayer(LocalChannelLayer):
    loss = 0.0

    def __init__(self):
        super().__init__()
        self.dice = random.Random(0)

    def send_now(self, address, is_group, message):
        for envelope in message:
            if self.dice.random() >= self.loss:
                super().send_now(address, is_group, [envelope])


class Socket:
    serials = count()

    def __init__(self, relay, room, user, ticked=False):
        self.relay, self.room, self.ticked = relay, room, ticked
        self.received = []
        self.welcomed = False
        self._news = asyncio.Event()
        serial = next(self.serials)
        self.id = f"socket{serial}"
        relay.enter(room, Enter(self.id, user and Player(user.username, user.pk), serial), self)

    def deliver_snapshot(self, texts):
        self.welcomed = True
        for text in texts:
            self.deliver(text)

    def deliver(self, text):
        self.received.append(json.loads(text))
        self._news.set()

    def close_with(self, code):
        self.deliver(json.dumps({"type": "closed", "code": code}))

    def send(self, kind, /, **fields):
        request = decode(json.dumps({"type": kind, **fields}))
        self.relay.ask(self.room, command_for(self.id, request, ticked=self.ticked))

    def last(self, kind):
        return next((each for each in reversed(self.received) if each["type"] == kind), None)

    async def until(self, kind, check=lambda message: True):
        """Waits until the latest message of that kind passes the check."""
        async with asyncio.timeout(PATIENCE):
            while not ((message := self.last(kind)) and check(message)):
                self._news.clear()
                await self._news.wait()
        return message


class Rig:
    def __init__(self):
        self.layer = LossyLayer()
        self.relay = Relay(self.layer)
        self.workers = []

    async def add_worker(self):
        self.workers.append(worker := Worker(f"worker{next(Socket.serials)}", self.layer))
        await worker.start()
        return worker

    async def stop_worker(self, worker):
        self.workers.remove(worker)
        await worker.stop()

    async def start_match(self, game, **options):
        users = [
            await sync_to_async(User.objects.create_user)(f"user{next(Socket.serials)}")
            for _ in range(2)
        ]
        room = await sync_to_async(create_room)(users[0], game, options, private=False)
        ticked = issubclass(registry.installed()[game].rules, TickGame)
        sockets = [Socket(self.relay, room.code, user, ticked) for user in users]
        for kind in ("sit", "ready"):
            for socket in sockets:
                socket.send(kind)
        for socket in sockets:
            await socket.until("frame")
        return room, sockets

    async def close(self):
        for worker in self.workers:
            await worker.stop()
        self.relay.stop()
