"""What an idle server costs, and how long crowds and crunches hold up the matches in play.

python -m tests.bench.stress                  # all but the soak, which takes 15 minutes
python -m tests.bench.stress soak
python -m tests.bench.stress logins --server apart

It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import operator
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack, asynccontextmanager, contextmanager, nullcontext
from statistics import median
from unittest.mock import patch

import httpx
import uvloop

from config.tools.client import Socket
from config.tools.loadtest.load import for_each
from tests.bench.event import LargeEvent
from tests.bench.speed.contenders import Stage, start_worker
from tests.bench.speed.measures import TIMEOUT, throwaway
from tests.bench.speed.processes import (
    MOST_STOLEN,
    cores_kept_awake,
    on_server_core,
    watch_for_theft,
)

BYSTANDERS = 50  # arena rooms that play on through each storm
MATCH_AGE = 60  # seconds at a handover or a resignation: halfway through
PASSWORD = "a long enough password"
MISSED = "MISSED"


def against(target, value, form, meets=operator.le):
    verdict = "met" if meets(value, target) else MISSED
    return f"{form.format(value)} ({form.format(target)}: {verdict})"


async def cpu_share(server, seconds):
    before = server.cpu_seconds()
    await asyncio.sleep(seconds)
    return (server.cpu_seconds() - before) / seconds


async def idle(server):
    await asyncio.sleep(2)
    yield f"empty: {against(0.01, await cpu_share(server, 15), '{:.2%}')} of a core"
    async with throwaway(server.game("reversi")) as load:
        await load.add_rooms(500, players=2, start=False)
        await asyncio.sleep(2)
        share = against(0.05, await cpu_share(server, 10), "{:.2%}")
        yield f"500 waiting rooms, 1,000 sockets: {share} of a core"


async def watch(load, seconds):
    load.stats.reset()
    await asyncio.sleep(seconds)
    return load.report()


async def enter_all_at_once(load, clients):
    await asyncio.gather(*map(load.enter, clients))


class InTheHall(Socket):
    def __init__(self, site, token=None):
        super().__init__(site, "/ws/hall/", token)
        self.heard = 0

    def receive(self, data):
        self.heard += 1


async def hall(server):
    async with throwaway(server.game("reversi")) as load:
        people = []

        async def arrive(token):
            people.append(person := InTheHall(load.site, token))
            await person.connect()

        async def open_rooms(a_second, seconds):
            began, heard, cpu = time.monotonic(), people[0].heard, server.cpu_seconds()
            for number in range(1, a_second * seconds + 1):
                await load.add_rooms(1, players=2, start=False)
                await arrive(None)
                await asyncio.sleep(began + number / a_second - time.monotonic())
            took = time.monotonic() - began
            # The window's ends may each catch one.
            news = against(int(took) + 2, people[0].heard - heard, "{}")
            return (
                f"{crowd:,} people, {a_second} new rooms and newcomers a second: "
                f"{(server.cpu_seconds() - cpu) / took:.1%} of a core, "
                f"{news} messages each in {took:.0f} s"
            )

        await load.add_rooms(51, players=2, start=False)  # a full page, so that sizes are equal
        for crowd in (20, 2000):
            await for_each(server.tokens[len(people) : crowd], arrive)
            await asyncio.sleep(2)
            for a_second in (2, 10):
                yield await open_rooms(a_second, 5)


@asynccontextmanager
async def bystanders(server):
    """Arena rooms that play on. Gives a function that describes their gaps since its last call."""
    async with throwaway(server.arena(120)) as load:
        await load.add_rooms(BYSTANDERS, players=4)
        await load.playing()

        def effect():
            report = load.report()
            faults = f", {MISSED}: faults {report.errors} {report.closes}" * bool(
                report.errors or report.closes
            )
            longest = against(250, report.gap_ms.max, "{:.0f} ms")
            return f"longest gap {longest}, p99 {report.gap_ms.p99:.0f} ms{faults}"

        gc.disable()  # the generator's own pause would show as the server's
        try:
            load.stats.reset()
            yield effect
        finally:
            gc.enable()


@contextmanager
def as_browsers(server):
    """Sockets show a cookie in place of their token, which costs the server more."""
    keys = server.site.command("shell", "--no-imports", "-c", LOG_EVERYBODY_IN).split()
    cookies = dict(zip(server.tokens, keys, strict=True))

    def headers(token):
        return {"Cookie": f"sessionid={cookies[token]}", "Origin": server.url}

    with patch("config.tools.client.bearer", headers):
        yield


LOG_EVERYBODY_IN = """
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from lobby.models import User
with transaction.atomic():
    for user in User.objects.order_by("pk"):
        session = SessionStore()
        session[auth.SESSION_KEY] = str(user.pk)
        session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
        session.create()
        print(session.session_key)
"""


@asynccontextmanager
async def crowd_of_browsers(server):
    with as_browsers(server):
        async with throwaway(server.game("reversi"), move_seconds=3600) as crowd:
            await crowd.add_rooms(1000, players=2)
            await crowd.playing()
            yield crowd, list(crowd.clients())


async def reconnect(server):
    async with crowd_of_browsers(server) as (crowd, clients), bystanders(server) as effect:
        began = time.monotonic()
        async with asyncio.TaskGroup() as returns:
            # Within a moment, but not in one step: the generator's own pause would show as a gap.
            for first in range(0, len(clients), 50):
                for client in (some := clients[first : first + 50]):
                    client.drop()
                returns.create_task(enter_all_at_once(crowd, some))
                await asyncio.sleep(0.002)
        took = against(15, time.monotonic() - began, "{:.1f} s")
        await asyncio.sleep(25)  # until they have all been pinged
        yield f"2,000 browsers back in {took}; {effect()}"


async def restart(server):
    """From the moment that the port is open again. Every match has to be rebuilt too."""
    async with crowd_of_browsers(server) as (crowd, clients):
        server.site.kill()
        with on_server_core():
            server.site.start(*["--no-worker"] * ("worker" in server.pids))
        await crowd.until(lambda: not crowd.sockets(), TIMEOUT, "the sockets to close")
        began = time.monotonic()
        await enter_all_at_once(crowd, clients)
        took = against(15, time.monotonic() - began, "{:.1f} s")
        yield f"2,000 browsers back in their 1,000 matches in {took}"


async def logins(server):
    server.site.command("shell", "-c", SET_PASSWORDS)
    clients = [
        httpx.AsyncClient(base_url=server.url, timeout=TIMEOUT, verify=False) for _ in range(40)
    ]
    for client in clients:
        await client.get("/accounts/login/")

    async def log_in(number, client):
        form = {"username": f"player{number}", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
        async with client._transport:
            return (await client.post("/accounts/login/", data=form)).status_code == 302

    async with bystanders(server) as effect:
        began = time.monotonic()
        welcomed = await asyncio.gather(*(log_in(*each) for each in enumerate(clients)))
        took, logged_in = time.monotonic() - began, against(40, sum(welcomed), "{}", operator.eq)
        yield f"{logged_in} logged in within {took:.1f} s; {effect()}"


SET_PASSWORDS = f"""
from django.contrib.auth.hashers import make_password
from lobby.models import User
User.objects.update(password=make_password({PASSWORD!r}))
"""


async def endings(server):
    async with throwaway(server.arena(120), rematch=False) as load:
        rooms = await load.add_rooms(100, players=4)
        async with bystanders(server) as effect:
            await asyncio.sleep(MATCH_AGE)
            began, _ = time.monotonic(), effect()
            for player in (player for room in rooms for player in room.players[1:]):
                player.request("resign")
            await load.until(lambda: all(room.results for room in rooms), TIMEOUT, "the results")
            took = time.monotonic() - began
            await asyncio.sleep(1)
            yield f"100 matches, {MATCH_AGE} s old, stored and shown in {took:.1f} s; {effect()}"


async def bots(server):
    async with throwaway(server.game("reversi"), move_seconds=0.2) as load:
        rooms = await load.add_rooms(30, players=1, start=False)
        for room in rooms:
            room.players[0].send(b'{"type": "add_bot", "level": "hard"}')
        async with bystanders(server) as effect:
            load.start(rooms)
            moves = against(len(rooms), (await watch(load, 15)).inputs, "{}", operator.ge)
            yield f"30 hard Reversi bots answered {moves} moves in 15 s; {effect()}"


async def event(server):
    """Each figure is the worst of five rounds of a Reversi Swiss."""
    for size in (200, 500):
        async with throwaway(server.game("reversi")) as load:
            swiss = LargeEvent(load.site, server.tokens[-1])
            await swiss.gather(server.tokens[-size - 1 : -1], format="swiss", game="reversi")
            async with bystanders(server) as effect:
                paired, begun, paused, dice = [], [], [], random.Random(size)
                for _ in range(5):
                    answered, seen = await swiss.seconds_until_all_have("first_frame_at", "/rounds")
                    paired.append(answered)
                    begun.append(seen)
                    paused.append((await swiss.seconds_until_all_have("paused_at", "/pause"))[1])
                    await swiss.post("/resume")
                    await swiss.end_round(dice)
                scale = size / 200
                yield (
                    f"{size} members: paired in {against(2 * scale, max(paired), '{:.2f} s')}, "
                    f"all have a frame in {against(5 * scale, max(begun), '{:.1f} s')}, "
                    f"paused in {against(scale, max(paused), '{:.2f} s')}; {effect()}"
                )
            swiss.leave()


async def overload(server):
    """Far more than a core holds must neither cost a match nor leave the server any slower."""
    async with throwaway(server.arena(120)) as load:
        load.start(await load.add_rooms(600, players=4, start=False))
        await load.playing()
        yield f"600 rooms: {(await watch(load, 10)).frames_a_second:.1f} frames a second"
        await load.remove_rooms(load.rooms[BYSTANDERS:])
        await asyncio.sleep(2)
        longest = against(250, (await watch(load, 5)).gap_ms.max, "{:.0f} ms")
        pauses = against(0, server.site.log().count("paused its rooms"), "{}")
        yield f"{BYSTANDERS} of them afterwards: longest gap {longest}, pauses {pauses}"


async def handover(server):
    """Rebuilding a ticked match plays it again, so this grows with the matches' age."""
    async with throwaway(server.arena(120)) as load:
        rooms = await load.add_rooms(BYSTANDERS, players=4)
        await load.playing()
        with ExitStack() as running:
            with on_server_core():
                start_worker(running, server.site)
            await asyncio.sleep(MATCH_AGE)
            began, waiting = time.monotonic(), set(rooms)

            def all_are_back():
                waiting.difference_update([room for room in waiting if room.players[0].paused])
                return not waiting

            os.kill(server.pids["worker"], signal.SIGTERM)
            await load.until(all_are_back, TIMEOUT, "the other worker")
            took = against(2, time.monotonic() - began, "{:.1f} s")
            yield f"{BYSTANDERS} matches, {MATCH_AGE} s old, moved in {took}"


async def soak(server):
    """Every 20 s or so, 50 rooms with 300 sockets come, play and go, and so do 50 in the hall."""
    readings, faults, began = [], Counter(), time.monotonic()
    games = [server.arena(30), server.game("reversi"), server.game("duel")]
    games.append(server.game("snake", "nesw"))
    while (minutes := (time.monotonic() - began) / 60) < 15:
        async with throwaway(games[len(readings) % 4], move_seconds=0.2) as load:
            rooms = await load.add_rooms(50, players=2, spectators=4)
            people = [InTheHall(load.site) for _ in rooms]
            for person in people:
                await person.connect()
            await load.playing()
            report = await watch(load, 12)
            faults.update(report.closes)
            for client in (*people, *(each for room in rooms for each in room.spectators[:2])):
                client.drop()
            await load.remove_rooms(rooms)
        readings.append((minutes, server.resident_bytes() / 1e6))
    medians = []
    for start in range(0, 15, 3):
        medians.append(median(size for minute, size in readings if start <= minute < start + 3))
        yield f"minutes {start} to {start + 3}: {medians[-1]:.1f} MB"
    yield f"growth after minute 6: {against(0.02, medians[-1] / medians[1] - 1, '{:.1%}')}"
    yield f"{50 * len(readings):,} rooms and {350 * len(readings):,} sockets in all"
    yield f"sockets that the server closed: {against(0, faults.total(), '{}')}"


SCENES = {
    scene.__name__: scene
    for scene in (
        idle,
        hall,
        reconnect,
        restart,
        logins,
        endings,
        bots,
        event,
        overload,
        handover,
        soak,
    )
}


async def play(scene, server):
    """Whether it met its targets."""
    met, stolen = True, watch_for_theft()
    async for finding in scene(server):
        print(f"{scene.__name__}: {finding}", flush=True)
        met &= MISSED not in finding
    if (share := stolen()) > MOST_STOLEN and scene is not idle:
        print(f"{scene.__name__}: the machine's host kept {share:.0%} of the CPU", flush=True)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)}")
    parser.add_argument("--server", choices=["playhall", "apart"], default="playhall")
    options = parser.parse_args()
    if unknown := {*options.scenes} - {*SCENES}:
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    met = True
    with Stage() as stage:
        for name in options.scenes or [*SCENES][:-1]:
            with (
                nullcontext() if name == "idle" else cores_kept_awake(),  # its cost is in waking
                stage.start("apart" if name == "handover" else options.server) as server,
            ):
                met &= uvloop.run(play(SCENES[name], server))
    sys.exit(not met)


if __name__ == "__main__":
    main()
