"""What people wait for on their way into a room: its page, its files, and their login."""

import json
from contextlib import AsyncExitStack
from itertools import cycle, islice
from statistics import median

from tests.bench.speed.contenders import PLAYERS
from tests.bench.speed.scene import (
    BESIDE_RELEASE,
    CPU,
    DISTURBANCE,
    MEMORY,
    Figure,
    reporting,
    scene,
    throwaway,
)
from tests.bench.speed.visits import (
    all_at_once,
    chromium,
    fetch,
    http_client,
    new_tab,
    repeat_visit,
)

PHONE_LINK = {"round_trip_ms": 150, "bits_a_second": 1_600_000}
PASSWORD = "a long enough password"
LISTED_ROOMS = 50  # These fill the first page of the hall.
VISIT = {
    "room_s": Figure("until the `room` message, s"),
    "last_file_s": Figure("until the last file, s"),
    "requests": Figure("requests"),
    "sockets": Figure("sockets"),
    "kib": Figure("KiB received"),
    "cpu_ms": Figure("server CPU, ms"),
}


async def new_room_page(server, owner):
    _, body = await server.game("arena").request(
        "/api/rooms", {"game": "arena"}, server.tokens[-1 - owner]
    )
    return f"/rooms/{json.loads(body)['code']}/"


async def enter_rooms(trial, rooms_before):
    """Gives the medians for people who have each been in so many rooms before."""
    server, runs = trial.server, []
    first, *sessions = server.sessions(trial.size + 1)
    async with chromium() as browser:
        async with new_tab(browser, server, first) as tab:  # This warms the server and Chromium.
            await tab.visit(await new_room_page(server, 0))
        for number, session in enumerate(sessions):
            *earlier, page = [await new_room_page(server, number) for _ in range(rooms_before + 1)]
            async with new_tab(browser, server, session, **PHONE_LINK) as tab:
                for each in earlier:
                    await tab.visit(each)
                with trial.usage() as used:
                    visit = await tab.visit(page)
            runs.append(
                {
                    "room_s": visit.ready_at,
                    "last_file_s": visit.last_file_at,
                    "requests": len(visit.requests),
                    "sockets": len(visit.sockets),
                    "kib": visit.bytes_received / 1024,
                    "cpu_ms": 1000 * used["cpu_s"],
                }
            )
    return {key: median(run[key] for run in runs) for key in VISIT}


@scene(
    "first-room",
    size=3,
    unit="visits",
    takes=20,
    sides=BESIDE_RELEASE,
    figures=VISIT | {"room_s": VISIT["room_s"]._replace(most=0.5, of="release")},
)
async def first_room(trial):
    """Chromium opens a room with an empty cache, at 150 ms and 1.6 Mbit/s."""
    return await enter_rooms(trial, rooms_before=0)


@scene(
    "next-room",
    size=3,
    unit="visits",
    takes=30,
    sides=BESIDE_RELEASE,
    figures=VISIT
    | {
        "room_s": VISIT["room_s"]._replace(most=0.25, of="release"),
        "requests": VISIT["requests"]._replace(most=3),
    },
)
async def next_room(trial):
    """As `first-room`, for the room that the same tab opens next."""
    return await enter_rooms(trial, rooms_before=1)


@scene(
    "visitors",
    size=100,
    unit="visitors",
    takes=30,
    seconds=45,
    sides=BESIDE_RELEASE,
    figures={
        "all_served_s": Figure("until all have the `room` message, s", most=0.2, of="release"),
        "half_served_s": Figure("until half have, s"),
        "served": Figure("visitors who got in"),
        "requests": Figure("requests of each"),
        **CPU,
        **MEMORY,
    },
)
async def visitors(trial):
    """People with empty caches open one room at once."""
    server, page = trial.server, await new_room_page(trial.server, 0)
    first, *sessions = server.sessions(trial.size + 1)
    async with chromium() as browser, new_tab(browser, server, first) as tab:
        visit = await tab.visit(page)
    async with AsyncExitStack() as staying:
        with trial.usage() as used:
            visits = [repeat_visit(server, session, visit, staying) for session in sessions]
            figures = await all_at_once(visits, trial.seconds)
    return used | figures | {"requests": len(visit.requests)}


@scene(
    "page-cpu",
    size=200,
    unit="requests each",
    takes=25,
    sides=BESIDE_RELEASE,
    figures={
        "hall": Figure("CPU for the hall, ms", most=0.5, of="release"),
        "room": Figure("for a room's page, ms", most=0.5, of="release"),
        "list": Figure("for GET /api/rooms, ms", most=0.5, of="release"),
        "create": Figure("for POST /api/rooms, ms", most=0.5, of="release"),
    },
)
async def page_cpu(trial):
    """Users ask for the hall, a room's page, the list of rooms and a new room, one at a time."""
    server, figures = trial.server, {}
    async with throwaway(server.game("reversi")) as load, AsyncExitStack() as stack:
        rooms = await load.add_rooms(LISTED_ROOMS, players=1, start=False)
        pages = cycle(f"/rooms/{room.path.split('/')[3]}/" for room in rooms)
        # Each user may own only ten rooms.
        sessions = server.sessions(LISTED_ROOMS + trial.size // 5 + 3)[LISTED_ROOMS:]
        clients = [await stack.enter_async_context(http_client(server, key)) for key in sessions]
        users, new_room = cycle(clients), {"game": "reversi"}
        requests = {
            "hall": lambda user: fetch(user, "/"),
            "room": lambda user: fetch(user, next(pages)),
            "list": lambda user: fetch(user, "/api/rooms"),
            "create": lambda user: fetch(user, "/api/rooms", json=new_room, expect=[201]),
        }
        for name, request in requests.items():
            for user in islice(users, 3):  # These fill the server's caches.
                await request(user)
            with trial.usage() as used:
                for user in islice(users, trial.size):
                    await request(user)
            figures[name] = 1000 * used["cpu_s"] / trial.size
    return figures


async def log_in(server, name):
    async with http_client(server) as client:
        form = {"username": name, "password": PASSWORD}
        await fetch(client, "/accounts/login/", data=form, expect=[302])


@scene(
    "login-cpu",
    size=10,
    unit="logins",
    takes=15,
    sides=BESIDE_RELEASE,
    figures={
        "present": Figure("CPU for a login, ms", most=1 / 3, of="release"),
        "hash": Figure("hash of a new password"),
        "old": Figure("CPU for the first login with a hash from 0.1.0, ms"),
    },
)
async def login_cpu(trial):
    """People send the login form, one at a time."""
    names = {"present": PLAYERS[1 : trial.size + 1], "old": PLAYERS[-3:]}
    figures = {"hash": trial.server.prepare("passwords", PASSWORD, names["old"])}
    await log_in(trial.server, PLAYERS[0])  # This loads what any first login would.
    for kind in ("old", "present"):
        with trial.usage() as used:
            for name in names[kind]:
                await log_in(trial.server, name)
        figures[kind] = 1000 * used["cpu_s"] / len(names[kind])
    return figures


@scene(
    "logins",
    size=40,
    unit="people",
    takes=30,
    seconds=60,
    figures={
        "all_served_s": Figure("until all are logged in, s", most=60),
        **DISTURBANCE,
        **MEMORY,
    },
)
async def logins(trial):
    """People log in at once."""
    trial.server.prepare("passwords", PASSWORD)
    async with trial.bystanders() as others:
        with trial.usage() as used, reporting(others) as seen:
            forms = [log_in(trial.server, name) for name in PLAYERS[-trial.size :]]
            figures = await all_at_once(forms, trial.seconds)
    return used | seen | figures
