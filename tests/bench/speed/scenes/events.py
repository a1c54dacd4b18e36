"""A large event, with its members and its host."""

import asyncio
import json
import random
import time

from config.tools.client import Socket
from config.tools.loadtest.load import for_each
from tests.bench.speed.scene import DISTURBANCE, Figure, reporting, scene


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


def _figures(members):
    scale = members / 200
    return {
        "paired": Figure("the host's request for a round, s", most=2 * scale),
        "begun": Figure("until all have a frame, s", most=5 * scale),
        "paused": Figure("until a pause has reached all, s", most=scale),
        **DISTURBANCE,
    }


@scene("large-event", size=500, unit="members", takes=90, figures=_figures(500))
@scene("event", size=200, unit="members", takes=45, figures=_figures(200))
async def event(trial):
    """A host starts and pauses five rounds of a Reversi Swiss. Each figure is the worst."""
    tokens, dice = trial.server.tokens, random.Random(trial.size)
    swiss = LargeEvent(trial.server.game("reversi"), tokens[-1])
    await swiss.gather(tokens[-2 * (trial.size // 2) - 1 : -1], format="swiss", game="reversi")
    paired, begun, paused = [], [], []
    async with trial.bystanders() as others:
        with reporting(others) as seen:
            for _ in range(min(5, trial.size // 2)):
                answered, shown = await swiss.seconds_until_all_have("first_frame_at", "/rounds")
                paired.append(answered)
                begun.append(shown)
                paused.append((await swiss.seconds_until_all_have("paused_at", "/pause"))[1])
                await swiss.post("/resume")
                await swiss.end_round(dice)
    swiss.leave()
    return seen | {"paired": max(paired), "begun": max(begun), "paused": max(paused)}
