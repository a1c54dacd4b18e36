"""Hard work for a worker: bots, matches that end together, overload, and a handover."""

import asyncio
import json
import time
from contextlib import suppress
from statistics import median

from config.tools.client import ToolError
from config.tools.loadtest.load import for_each
from games.builtin.arena.rules import TICK_RATE
from tests.bench.speed.contenders import MOVING
from tests.bench.speed.processes import move_to_generator_core
from tests.bench.speed.scene import (
    BESIDE_RELEASE,
    BYSTANDERS,
    DISTURBANCE,
    TIMEOUT,
    Figure,
    reporting,
    scene,
    seconds_until,
    throwaway,
)
from tests.bench.speed.visits import fetch, http_client

HARD_BOT = b'{"type": "add_bot", "level": "hard"}'
MATCH_AGE = 105  # An arena match of 120 s is so old when it is rebuilt, before its handover.


@scene(
    "arena-bots",
    size=100,
    unit="rooms",
    takes=35,
    seconds=10,
    sides=BESIDE_RELEASE,
    figures={
        "hall_ms": Figure("the hall, median, ms"),
        "slowest_hall_ms": Figure("the hall, slowest, ms", most=250),
        **DISTURBANCE,
        "echo_p99": Figure("bystanders' echo p99, ms"),
        "core_percent": Figure("server CPU, % of a core"),
        "with_bots": Figure("rooms that play with bots"),
        "refused": Figure("bots that were refused"),
        "bot_frames": Figure("frames a second in those rooms"),
    },
)
async def arena_bots(trial):
    """Each arena room has one person, who asks for 7 hard bots."""
    async with throwaway(trial.server.arena(120, seats=8)) as load:
        rooms = await load.add_rooms(trial.size, players=1, start=False)
        for room in rooms:
            for _ in range(7):
                room.players[0].send(HARD_BOT)
        async with trial.bystanders() as others, http_client(trial.server) as client:
            await fetch(client, "/")
            refused = load.stats.errors.total()
            load.start(rooms)
            # A room whose bots were all refused never starts.
            await seconds_until(lambda: all(room.players[0].playing for room in rooms), 8)
            with trial.usage() as used, reporting(others) as seen, reporting(load) as bots_seen:
                waits = await _time_the_hall(client, trial.seconds)
            with_bots = sum(room.players[0].playing for room in rooms)
    figures = {"hall_ms": median(waits), "slowest_hall_ms": max(waits), "refused": refused}
    figures |= {"with_bots": with_bots, "bot_frames": bots_seen["frames_a_second"]}
    return used | seen | figures


async def _time_the_hall(client, seconds):
    waits, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        await asyncio.wait_for(fetch(client, "/"), TIMEOUT)
        waits.append(1000 * (time.monotonic() - began))
        await asyncio.sleep(0.25)
    return waits


@scene(
    "bots",
    size=30,
    unit="rooms",
    takes=30,
    seconds=15,
    figures={"moves": Figure("moves answered", least=30), **DISTURBANCE},
)
async def bots(trial):
    """In each room, a hard Reversi bot plays somebody who moves at once."""
    async with throwaway(trial.server.game("reversi"), move_seconds=0.2) as load:
        rooms = await load.add_rooms(trial.size, players=1, start=False)
        for room in rooms:
            room.players[0].send(HARD_BOT)
        async with trial.bystanders() as others:
            with reporting(others) as seen:
                load.start(rooms)
                await asyncio.sleep(trial.seconds)
            return seen | {"moves": load.stats.inputs}


@scene(
    "endings",
    size=100,
    unit="matches",
    takes=80,
    seconds=60,
    figures={"took": Figure("until the results are shown, s", most=TIMEOUT), **DISTURBANCE},
)
async def endings(trial):
    """Arena matches end together, after a minute of play."""
    async with throwaway(trial.server.arena(120), rematch=False) as load:
        rooms = await load.add_rooms(trial.size, players=4)
        async with trial.bystanders() as others:
            await asyncio.sleep(trial.seconds)
            with reporting(others) as seen:
                for player in (player for room in rooms for player in room.players[1:]):
                    player.request("resign")
                took = await seconds_until(lambda: all(room.results for room in rooms), TIMEOUT)
                await asyncio.sleep(1)
    return seen | {"took": took}


@scene(
    "overload",
    size=600,
    unit="rooms",
    takes=70,
    seconds=10,
    figures={
        "overloaded": Figure("frames a second"),
        "gap_after": Figure("longest gap afterwards, ms", most=250),
        "pauses": Figure("times that the worker paused its rooms", most=0),
    },
)
async def overload(trial):
    """More arena rooms play than a core holds, and then all but 50 close."""
    async with throwaway(trial.server.arena(120)) as load:
        load.start(await load.add_rooms(trial.size, players=4, start=False))
        await load.playing()
        during = await trial.watch(load, trial.seconds)
        await load.remove_rooms(load.rooms[BYSTANDERS:])
        await asyncio.sleep(2)
        after = await trial.watch(load, 5)
    return {
        "overloaded": during["frames_a_second"],
        "gap_after": after["longest_gap"],
        "pauses": trial.server.site.log().count("paused its rooms"),
    }


class Pauses:
    """Overhears a player, and times the longest pause between two frames of play."""

    def __init__(self, player):
        self.player, self._receive, player.receive = player, player.receive, self._hear
        self.until_countdown = self.until_play = 0
        self._played_at, self._countdown_at, self._frame = time.monotonic(), None, b"{}"

    def _hear(self, data):
        self._receive(data)
        now = time.monotonic()
        if b'"phase":"countdown"' in data:
            self._countdown_at = self._countdown_at or now
        elif data.startswith(b'{"type":"frame"') and not self.player.paused:
            waited = (self._countdown_at or now) - self._played_at
            self.until_countdown = max(self.until_countdown, waited)
            self.until_play = max(self.until_play, now - self._played_at)
            self._played_at, self._countdown_at, self._frame = now, None, data

    def age(self):
        return json.loads(self._frame).get("tick", 0) / TICK_RATE

    def has_played_since(self, moment):
        return self.player.room.results or self._played_at > moment


@scene(
    "handover",
    size=300,
    unit="matches",
    takes=90,
    seconds=45,
    sides=("apart", "release-apart"),
    apart=True,
    figures={
        "longest": Figure("longest pause, until play or its countdown, s", most=2),
        "median": Figure("median pause, s"),
        "whole": Figure("longest pause with its countdown, s"),
        "took": Figure("until the old worker has gone and all play, s"),
        "age": Figure("median age of the matches at SIGTERM, s"),
        "lost": Figure("matches that were aborted", most=0),
    },
)
async def handover(trial):
    """A worker with arena matches near the end of their 120 s gets SIGTERM."""
    server = trial.server
    # Few live inputs leave the generator idle. The journals that are rebuilt have the usual number.
    async with throwaway(server.arena(120), rematch=False, inputs_a_second=1) as load:
        rooms = await _rooms_near_their_end(server, load, trial.size)
        watched = [Pauses(room.players[0]) for room in rooms]
        await asyncio.sleep(1)
        figures, began = {"age": median(each.age() for each in watched)}, time.monotonic()
        with server.profiled(trial.profile), suppress(TimeoutError):
            server.worker.terminate()
            async with asyncio.timeout(trial.seconds):
                await seconds_until(lambda: server.worker.poll() is not None, None)
                gone = time.monotonic() + 0.5  # Its last frames may still be on their way.
                await seconds_until(lambda: all(e.has_played_since(gone) for e in watched), None)
            figures |= {
                "took": time.monotonic() - began,
                "longest": max(each.until_countdown for each in watched),
                "median": median(each.until_countdown for each in watched),
                "whole": max(each.until_play for each in watched),
            }
    ((lost,),) = server.site.query("select count(*) from lobby_match where reason = 'aborted'")
    return figures | {"lost": lost}


async def _rooms_near_their_end(server, load, number):
    """Starts matches, ages their journals while the server is down, and plays on from there."""
    # One core could not carry the other processes as well, so the workers get it to themselves.
    move_to_generator_core(pid for role, pid in server.pids.items() if role != "worker")
    rooms = await load.add_rooms(number, players=4, start=False)
    load.start(rooms)
    await load.playing()
    server.kill()
    for player in load.clients():
        player.drop()
    server.prepare("arena_inputs", MATCH_AGE, MOVING)
    server.start()
    move_to_generator_core([server.pids["web"]])

    async def come_back(player):
        try:
            await load.enter(player)
        except ToolError:  # The site closes a socket that has waited 20 s for its room.
            await load.enter(player)

    # A match stays paused until all its players are back, so none plays while others are rebuilt.
    for seat in range(4):
        if seat == 3:
            server.pids["worker"] = server.start_worker().pid  # The profile is the new worker's.
        await for_each((room.players[seat] for room in rooms), come_back)
    await load.until(
        lambda: not any(room.players[0].paused for room in rooms), TIMEOUT, "the matches to go on"
    )
    return rooms
