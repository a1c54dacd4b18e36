"""The members and the host of a large event, for the stress tests."""

import asyncio
import json
import time

from config.tools.client import Socket
from config.tools.loadtest.load import for_each


class Listener(Socket):
    def __init__(self, site, path, token, heard):
        super().__init__(site, path, token)
        self._heard = heard

    def receive(self, data):
        self._heard(data)


class Member:
    """It listens on the event's socket, and goes to its room when it is told to."""

    def __init__(self, site, path, token):
        self.event = Listener(site, f"{path}?brief", token, self._hear_event)
        self.room = self.first_frame_at = self.paused_at = self.seat = None

    def _hear_event(self, data):
        if data.startswith(b'{"type":"matched"'):
            self.first_frame_at = self.paused_at = None
            path = json.loads(data)["socket"]
            self.room = Listener(self.event.server, path, self.event.token, self._hear_room)
            self._connecting = asyncio.create_task(self.room.connect())

    def _hear_room(self, data):
        if data.startswith(b'{"type":"frame"'):
            self.first_frame_at = self.first_frame_at or time.monotonic()
        elif b'"phase":"paused"' in data:
            self.paused_at = self.paused_at or time.monotonic()


class LargeEvent:
    def __init__(self, site, host):
        self.site, self.host, self.path, self.members = site, host, "/api/events", []

    async def post(self, action, token=None, **fields):
        status, body = await self.site.request(self.path + action, fields, token or self.host)
        assert status < 300, body
        return json.loads(body)

    async def gather(self, tokens, **fields):
        made = await self.post("", title="Stress", **fields)
        self.path += f"/{made['code']}"

        async def join(token):
            await self.post("/join", token)
            self.members.append(member := Member(self.site, made["socket"], token))
            await member.event.connect()

        await for_each(tokens, join)

    async def seconds_until_all_have(self, attribute, action, **fields):
        """Returns the seconds until the host's answer, and until the last member has seen it."""
        for member in self.members:
            setattr(member, attribute, None)
        began = time.monotonic()
        await self.post(action, **fields)
        answered = time.monotonic()
        async with asyncio.timeout(60):
            while not all(getattr(member, attribute) for member in self.members):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return answered - began, max(getattr(each, attribute) for each in self.members) - began

    async def end_round(self, dice):
        """One player in each room resigns."""
        for pair in _by_room(self.members):
            for member in dice.sample(pair, len(pair) - 1):
                member.room.send(b'{"type": "resign"}')
        async with asyncio.timeout(60):
            while json.loads((await self.site.request(self.path))[1])["state"] == "playing":  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        for member in self.members:
            member.room.drop(politely=True)

    def leave(self):
        for member in self.members:
            member.event.drop()


def _by_room(members):
    rooms = {}
    for member in members:
        rooms.setdefault(member.room.path, []).append(member)
    return rooms.values()
