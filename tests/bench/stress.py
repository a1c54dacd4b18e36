"""What an idle server costs, and how long crowds and crunches hold up the matches in play.

python -m tests.bench.stress                  # all but the soak, which takes 15 minutes
python -m tests.bench.stress soak
python -m tests.bench.stress logins --server apart
"""

import argparse
import asyncio
import gc
import os
import signal
import time
from contextlib import ExitStack, asynccontextmanager
from statistics import median

import httpx
import uvloop

from config.loadtest.load import for_each
from config.loadtest.player import Player
from tests.bench.speed.contenders import Stage, start_worker
from tests.bench.speed.measures import PATIENCE, throwaway
from tests.bench.speed.processes import on_server_core

BYSTANDERS = 50  # arena rooms that play on through each storm
PASSWORD = "a long enough password"


async def cpu_share(server, seconds):
    before = server.cpu_seconds()
    await asyncio.sleep(seconds)
    return (server.cpu_seconds() - before) / seconds


async def idle(server):
    await asyncio.sleep(2)
    yield f"empty: {await cpu_share(server, 15):.2%} of a core"
    async with throwaway(server.game("reversi")) as load:
        await load.add_rooms(500, players=2, start=False)
        await asyncio.sleep(2)
        yield f"500 waiting rooms, 1,000 sockets: {await cpu_share(server, 10):.2%} of a core"


class InTheHall(Player):
    heard = 0

    def receive(self, data):
        self.heard += 1


async def hall(server):
    async with throwaway(server.game("reversi")) as load:
        (room,) = await load.add_rooms(1, players=2, start=False)
        people = []

        async def arrive(token):
            people.append(person := InTheHall(room, load.dialect.address, token))
            await person.connect(load.dialect.address, "/ws/hall/", token)

        async def open_rooms(a_second, seconds):
            began, heard, cpu = time.monotonic(), people[0].heard, server.cpu_seconds()
            for number in range(1, a_second * seconds + 1):
                await load.add_rooms(1, players=2, start=False)
                await asyncio.sleep(began + number / a_second - time.monotonic())
            took = time.monotonic() - began
            return (
                f"{len(people):,} people, {a_second} new rooms a second: "
                f"{(server.cpu_seconds() - cpu) / took:.1%} of a core, "
                f"{(people[0].heard - heard) / took:.1f} messages a second each"
            )

        await load.add_rooms(50, players=2, start=False)  # a full page, so that sizes are equal
        for crowd in (20, 2000):
            await for_each(server.tokens[len(people) : crowd], arrive)
            await asyncio.sleep(2)
            for a_second in (2, 10):
                yield await open_rooms(a_second, 5)


@asynccontextmanager
async def bystanders(server):
    """Gives a function that words what they have been through since it was last called."""
    async with throwaway(server.arena(120)) as load:
        await load.add_rooms(BYSTANDERS, players=4)
        await load.playing()

        def ordeal():
            report = load.report()
            faults = f", faults {report.errors} {report.closes}" * bool(
                report.errors or report.closes
            )
            return f"longest gap {report.gap_ms.max:.0f} ms, p99 {report.gap_ms.p99:.0f} ms{faults}"

        gc.disable()  # the generator's own pause would show as the server's
        try:
            load.open_window()
            yield ordeal
        finally:
            gc.enable()


async def reconnect(server):
    async with throwaway(server.game("reversi"), move_seconds=3600) as crowd:
        await crowd.add_rooms(1000, players=2)
        await crowd.playing()
        async with bystanders(server) as ordeal:
            began, clients = time.monotonic(), list(crowd.clients())
            for first in range(0, len(clients), 100):
                for client in clients[first : first + 100]:
                    client.drop()
                await asyncio.sleep(0)
            await crowd.reconnect(clients)
            took = time.monotonic() - began
            await asyncio.sleep(1)
            yield f"2,000 clients back in {took:.1f} s; {ordeal()}"


async def logins(server):
    server.site.command("shell", "-c", SET_PASSWORDS)
    clients = [
        httpx.AsyncClient(base_url=server.url, timeout=PATIENCE, verify=False) for _ in range(40)
    ]
    for client in clients:
        await client.get("/accounts/login/")

    async def log_in(number, client):
        form = {"username": f"player{number}", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
        async with client._transport:
            return (await client.post("/accounts/login/", data=form)).status_code == 302

    async with bystanders(server) as ordeal:
        began = time.monotonic()
        welcomed = await asyncio.gather(*(log_in(*each) for each in enumerate(clients)))
        yield f"{sum(welcomed)} of 40 logged in within {time.monotonic() - began:.1f} s; {ordeal()}"


SET_PASSWORDS = f"""
from django.contrib.auth.hashers import make_password
from lobby.models import User
User.objects.update(password=make_password({PASSWORD!r}))
"""


async def endings(server):
    async with throwaway(server.arena(120), rematch=False) as load:
        rooms = await load.add_rooms(100, players=4)
        async with bystanders(server) as ordeal:
            await asyncio.sleep(5)
            began, _ = time.monotonic(), ordeal()
            for player in (player for room in rooms for player in room.players[1:]):
                player.request("resign")
            await load.until(lambda: all(room.results for room in rooms), PATIENCE, "the results")
            took = time.monotonic() - began
            await asyncio.sleep(1)
            yield f"100 results stored and shown in {took:.1f} s; {ordeal()}"


async def bots(server):
    async with throwaway(server.game("reversi"), move_seconds=0.2) as load:
        rooms = await load.add_rooms(30, players=1, start=False)
        for room in rooms:
            room.players[0].send(b'{"type": "add_bot", "level": "hard"}')
        async with bystanders(server) as ordeal:
            load.start(rooms)
            moves = (await load.watch(15)).inputs
            yield f"30 hard Reversi bots answered {moves} moves in 15 s; {ordeal()}"


async def handover(server):
    """Rebuilding a ticked match plays it again, so this grows with the matches' age."""
    async with throwaway(server.arena(120)) as load:
        rooms = await load.add_rooms(BYSTANDERS, players=4)
        await load.playing()
        with ExitStack() as running:
            with on_server_core():
                start_worker(running, server.site)
            await asyncio.sleep(30)
            began, waiting = time.monotonic(), set(rooms)

            def all_are_back():
                waiting.difference_update([room for room in waiting if room.players[0].paused])
                return not waiting

            os.kill(server.pids["worker"], signal.SIGTERM)
            await load.until(all_are_back, PATIENCE, "the other worker")
            yield f"{BYSTANDERS} matches, 30 s old, moved in {time.monotonic() - began:.1f} s"


async def soak(server):
    """Every 20 s or so, 50 rooms with 300 sockets come, play and go."""
    readings, began = [], time.monotonic()
    games = [server.arena(30), server.game("reversi"), server.game("duel")]
    games.append(server.game("snake", "nesw"))
    while (minutes := (time.monotonic() - began) / 60) < 15:
        async with throwaway(games[len(readings) % 4], move_seconds=0.2) as load:
            rooms = await load.add_rooms(50, players=2, spectators=4)
            await load.playing()
            await asyncio.sleep(12)
            for client in (client for room in rooms for client in room.spectators[:2]):
                client.drop()
            await load.remove_rooms(rooms)
        readings.append((minutes, server.resident_bytes() / 1e6))
    for start in range(0, 15, 3):
        sizes = [size for minute, size in readings if start <= minute < start + 3]
        yield f"minutes {start} to {start + 3}: {median(sizes):.1f} MB"
    yield f"{50 * len(readings):,} rooms and {300 * len(readings):,} sockets in all"


SCENES = {
    scene.__name__: scene
    for scene in (idle, hall, reconnect, logins, endings, bots, handover, soak)
}


async def play(scene, server):
    async for finding in scene(server):
        print(f"{scene.__name__}: {finding}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)}")
    parser.add_argument("--server", choices=["playhall", "apart"], default="playhall")
    options = parser.parse_args()
    if unknown := {*options.scenes} - {*SCENES}:
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with Stage() as stage:
        for name in options.scenes or [*SCENES][:-1]:
            with stage.start("apart" if name == "handover" else options.server) as server:
                uvloop.run(play(SCENES[name], server))


if __name__ == "__main__":
    main()
