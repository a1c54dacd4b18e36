"""Many sockets: idle ones, those in the hall, those that all reconnect, and a long soak."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager
from statistics import median

from config.tools.client import Socket
from config.tools.loadtest.load import for_each
from tests.bench.speed.scene import DISTURBANCE, TIMEOUT, Figure, reporting, scene, throwaway
from tests.bench.speed.visits import sockets_with_cookies

BACK = {"took": Figure("until all are back, s", most=15)}


@scene(
    "idle",
    size=500,
    unit="rooms",
    takes=45,
    seconds=15,
    awake=False,  # The cost of an idle server is in waking.
    figures={
        "empty": Figure("empty, % of a core", most=1),
        "waiting": Figure("with the rooms, % of a core", most=5),
    },
)
async def idle(trial):
    """The server is empty, and then has rooms of two that wait to start."""

    async def core_percent():
        await asyncio.sleep(2)
        with trial.usage() as used:
            await asyncio.sleep(trial.seconds)
        return used["core_percent"]

    empty = await core_percent()
    async with throwaway(trial.server.game("reversi")) as load:
        await load.add_rooms(trial.size, players=2, start=False)
        return {"empty": empty, "waiting": await core_percent()}


class InTheHall(Socket):
    def __init__(self, site, token=None):
        super().__init__(site, "/ws/hall/", token)
        self.heard = 0

    def receive(self, data):
        self.heard += 1


@scene(
    "hall",
    size=2000,
    unit="people",
    takes=45,
    figures={
        **{
            f"{crowd}_{rate}": Figure(f"{label}, {rate} arrivals a second, % of a core")
            for rate in (2, 10)
            for crowd, label in (("few", "20 people"), ("all", "all people"))
        },
        "extra": Figure("messages to each person beyond one a second", most=2),
    },
)
async def hall(trial):
    """People watch the hall, while new rooms and people arrive."""
    people, figures, extra = [], {}, []
    async with throwaway(trial.server.game("reversi")) as load:

        async def arrive(token):
            people.append(person := InTheHall(load.site, token))
            await person.connect()

        await load.add_rooms(51, players=2, start=False)  # a full page, so that sizes are equal
        for crowd, size in (("few", 20), ("all", trial.size)):
            await for_each(trial.server.tokens[len(people) : size], arrive)
            await asyncio.sleep(2)
            for rate in (2, 10):
                began, heard = time.monotonic(), people[0].heard
                with trial.usage() as used:
                    for number in range(1, 5 * rate + 1):
                        await load.add_rooms(1, players=2, start=False)
                        await arrive(None)
                        await asyncio.sleep(began + number / rate - time.monotonic())
                figures[f"{crowd}_{rate}"] = used["core_percent"]
                # Each end of the window may catch one more.
                extra.append(people[0].heard - heard - int(used["seconds"]))
    return figures | {"extra": max(0, *extra)}


@asynccontextmanager
async def crowd_of_browsers(trial):
    with sockets_with_cookies(trial.server, len(trial.server.tokens)):
        async with throwaway(trial.server.game("reversi"), move_seconds=3600) as crowd:
            await crowd.add_rooms(max(1, trial.size // 2), players=2)
            await crowd.playing()
            yield crowd, list(crowd.clients())


async def enter_all_at_once(load, clients):
    await asyncio.gather(*map(load.enter, clients))


@scene(
    "reconnect",
    size=2000,
    unit="players",
    takes=90,
    seconds=25,  # By then they have all been pinged.
    figures=BACK | DISTURBANCE,
)
async def reconnect(trial):
    """Reversi players with login cookies reconnect at once."""
    async with crowd_of_browsers(trial) as (crowd, clients), trial.bystanders() as others:
        with reporting(others) as seen:
            began = time.monotonic()
            async with asyncio.TaskGroup() as returns:
                # They go in steps, because the generator's own pause would show as a gap.
                for first in range(0, len(clients), 50):
                    for client in (some := clients[first : first + 50]):
                        client.drop()
                    returns.create_task(enter_all_at_once(crowd, some))
                    await asyncio.sleep(0.002)
            took = time.monotonic() - began
            await asyncio.sleep(trial.seconds)
    return seen | {"took": took}


@scene("restart", size=2000, unit="players", takes=60, figures=BACK)
async def restart(trial):
    """They reconnect once the port is open after `kill -9`, and their matches are rebuilt."""
    async with crowd_of_browsers(trial) as (crowd, clients):
        trial.server.kill()
        trial.server.start()
        await crowd.until(lambda: not crowd.sockets(), TIMEOUT, "the sockets to close")
        began = time.monotonic()
        await enter_all_at_once(crowd, clients)
        return {"took": time.monotonic() - began}


@scene(
    "soak",
    size=50,
    unit="rooms at a time",
    takes=920,
    seconds=900,
    figures={
        "growth": Figure("growth from the second fifth to the last, %", most=2),
        **{f"fifth_{n}": Figure(f"median memory in fifth {n + 1}, MB") for n in range(5)},
        "rooms": Figure("rooms in all"),
        "sockets": Figure("sockets in all"),
        "closed": Figure("sockets that the server closed", most=0),
    },
)
async def soak(trial):
    """Rooms of all four games come, play and go, to show a leak of memory."""
    server, readings, closes, began = trial.server, [], Counter(), time.monotonic()
    games = [server.arena(30), server.game("reversi"), server.game("duel")]
    games.append(server.game("snake", "nesw"))
    while (fifth := int(5 * (time.monotonic() - began) / trial.seconds)) < 5:
        async with throwaway(games[len(readings) % 4], move_seconds=0.2) as load:
            rooms = await load.add_rooms(trial.size, players=2, spectators=4)
            people = [InTheHall(load.site) for _ in rooms]
            for person in people:
                await person.connect()
            await load.playing()
            closes.update((await trial.watch(load, 12))["report"]["closes"])
            for client in (*people, *(each for room in rooms for each in room.spectators[:2])):
                client.drop()
            await load.remove_rooms(rooms)
        readings.append((fifth, server.resident_bytes() / 1e6))
    figures = {
        f"fifth_{fifth}": median(size for when, size in readings if when == fifth)
        for fifth in dict(readings)
    }
    if {"fifth_1", "fifth_4"} <= figures.keys():
        figures["growth"] = 100 * (figures["fifth_4"] / figures["fifth_1"] - 1)
    rooms = trial.size * len(readings)
    return figures | {"rooms": rooms, "sockets": 7 * rooms, "closed": closes.total()}
