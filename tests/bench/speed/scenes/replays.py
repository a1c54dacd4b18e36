"""Large answers: replays that many ask for or nobody reads, and an export that nobody reads."""

import asyncio
import socket
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from urllib.parse import urlencode

import psutil

from tests.bench.speed.scene import (
    BESIDE_RELEASE,
    CPU,
    DISTURBANCE,
    MEMORY,
    TIMEOUT,
    Figure,
    reporting,
    scene,
    seconds_until,
    throwaway,
)
from tests.bench.speed.visits import (
    Request,
    all_at_once,
    browser_headers,
    chromium,
    fetch,
    http_client,
    new_tab,
    repeat_requests,
)

WITH_TRAIL = {"PLAYHALL_GAMES": f"arena,snake,reversi,duel,{Path(__file__).parents[1] / 'trail'}"}
STEADY_MOVES = 1800  # These make 1.7 MB of JSON, as three minutes of 32 snakes do.
PICTURE_AT = "() => document.querySelector('.trail') && performance.now()"
GZIP, PLAIN = {"Accept-Encoding": "gzip"}, {"Accept-Encoding": "identity"}
EXPORT_ALL = {"action": "export", "select_across": 1, "index": 0, "_selected_action": 1}
UNREAD = {
    **MEMORY,
    **CPU,
    "answered": Figure("answers that began with 200"),
    "held": Figure("connections still held at the end", most=0),
    "dropped_s": Figure("until all were dropped, s"),
}


async def store_replays(server, view, *lengths):
    """Returns the IDs of ended matches of `trail`, with so many moves each.

    The moves are added to live matches' journals. The server rebuilds and ends those matches, so
    it stores their replays in its own way. It is then restarted, to forget the memory that it used.
    """
    async with throwaway(server.game("trail", view=view), move_seconds=1e9, rematch=False) as load:
        rooms = await load.add_rooms(len(lengths), players=2)
        await load.playing()
        codes = [room.path.split("/")[3] for room in rooms]
        server.kill()
        matches = server.prepare("trail_moves", dict(zip(codes, lengths, strict=True)))
        server.start()
        for player in load.clients():
            player.drop()
            await load.enter(player)
        await load.playing()
        for room in rooms:
            room.players[1].request("resign")
        await load.until(lambda: all(room.results for room in rooms), TIMEOUT, "the results")
    server.kill()
    server.start()
    async with http_client(server) as client:
        await fetch(client, f"/matches/{matches[0]}/")  # This loads what any first page would.
    return matches


async def sizes_of(server, path):
    async with http_client(server) as client:
        return {
            "json_mb": await fetch(client, path, PLAIN) / 1e6,
            "gzip_mb": await fetch(client, path, GZIP) / 1e6,
        }


SIZES = {"json_mb": Figure("the replay as JSON, MB"), "gzip_mb": Figure("as sent with gzip, MB")}


@scene(
    "downloads",
    size=200,
    unit="downloads",
    takes=45,
    seconds=45,
    sides=BESIDE_RELEASE,
    settings=WITH_TRAIL,
    figures={
        **DISTURBANCE,
        **MEMORY,
        "growth_mb": MEMORY["growth_mb"]._replace(most=100),
        "all_served_s": Figure("until all have it, s", most=45),
        "served": Figure("whole downloads"),
        **SIZES,
    },
)
async def downloads(trial):
    """Strangers download one replay of 1.7 MB at once, while arena rooms play."""
    (match,) = await store_replays(trial.server, "steady", STEADY_MOVES)
    path = f"/api/matches/{match}/replay"
    async with trial.bystanders() as others, AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(http_client(trial.server)) for _ in range(trial.size)
        ]
        with trial.usage() as used, reporting(others) as seen:
            figures = await all_at_once(
                [fetch(each, path, GZIP) for each in clients], trial.seconds
            )
            await asyncio.sleep(0.5)  # A stall that the last download causes shows by then.
    return used | seen | figures | await sizes_of(trial.server, path)


async def leave_unread(trial, request, times):
    """Sends the request on so many connections, reads nothing, and waits for them to be dropped."""
    web = psutil.Process(trial.server.pids["web"])
    with ExitStack() as stack, trial.usage() as used:
        connections = [stack.enter_context(socket.socket()) for _ in range(times)]
        for connection in connections:
            # Otherwise the kernel would take megabytes off the server's hands.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.connect(("127.0.0.1", trial.server.site.port))
            connection.sendall(request)
        ports, answered = {each.getsockname()[1] for each in connections}, set()

        def held():
            """A client that does not read cannot see a close, so this looks at the server."""
            return sum(each.raddr[1] in ports for each in web.net_connections() if each.raddr)

        def all_are_dropped():
            answered.update(each for each in connections if _begins_with_200(each))
            return bool(answered) and not held()

        dropped_s = await seconds_until(all_are_dropped, trial.seconds, every=0.5)
        figures = {"dropped_s": dropped_s, "held": held(), "answered": len(answered)}
    return used | figures


def _begins_with_200(connection):
    try:
        return connection.recv(12, socket.MSG_PEEK | socket.MSG_DONTWAIT) == b"HTTP/1.1 200"
    except (BlockingIOError, ConnectionResetError):
        return False


def raw_request(server, line, headers, body=""):
    headers = headers | {"Host": server.url.removeprefix("http://"), "Content-Length": len(body)}
    lines = [f"{line} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", body]).encode()


@scene(
    "unread",
    size=300,
    unit="downloads",
    takes=55,
    seconds=40,
    sides=BESIDE_RELEASE,
    settings=WITH_TRAIL,
    figures=UNREAD,
)
async def unread(trial):
    """Strangers ask for that replay without gzip, and read none of it."""
    (match,) = await store_replays(trial.server, "steady", STEADY_MOVES)
    request = raw_request(trial.server, f"GET /api/matches/{match}/replay", PLAIN)
    return await leave_unread(trial, request, trial.size)


@scene(
    "stalled-export",
    size=100_000,
    unit="matches",
    takes=60,
    seconds=40,
    sides=BESIDE_RELEASE,
    figures=UNREAD,
)
async def stalled_export(trial):
    """An administrator exports all results as CSV, and reads none of the file."""
    server, page = trial.server, "/admin/lobby/result/"
    server.kill()
    server.prepare("history", trial.size, "regular")
    session = server.prepare("administrator")
    server.start()
    async with http_client(server, session) as client:
        await fetch(client, page)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    headers = browser_headers(server, session) | form
    request = raw_request(server, f"POST {page}", headers, urlencode(EXPORT_ALL))
    return await leave_unread(trial, request, 1)


async def view_at_once(trial, match):
    """Each viewer makes the requests that Chromium made, and gets the whole replay in any case."""
    server, path = trial.server, f"/api/matches/{match}/replay"
    async with chromium() as browser, new_tab(browser, server) as tab:
        visit = await tab.visit(f"/matches/{match}/", PICTURE_AT)
    requests = visit.requests
    if not any(each.path == path and "Range" not in each.headers for each in requests):
        requests = [*requests, Request(path, GZIP)]
    server.kill()  # Memory that this visit left behind would hide some of the growth.
    server.start()
    async with AsyncExitStack() as stack:
        viewers = [
            await stack.enter_async_context(http_client(server))
            for _ in range(min(20, trial.scaled(20)))
        ]
        await fetch(viewers[0], *requests[0])
        with trial.usage() as used:
            views = [repeat_requests(viewer, requests) for viewer in viewers]
            figures = await all_at_once(views, trial.seconds)
    return used | figures | {"picture_s": visit.ready_at}


@scene(
    "long-replay",
    size=3000,
    unit="moves",
    takes=75,
    seconds=45,
    sides=BESIDE_RELEASE,
    settings=WITH_TRAIL,
    figures={
        "picture_s": Figure("until Chromium alone shows a picture, s", most=2),
        **MEMORY,
        "short_growth_mb": Figure("memory gained with a third of the moves, MB"),
        "all_served_s": Figure("until all viewers have the replay, s"),
        "served": Figure("viewers who got it"),
        **SIZES,
    },
)
async def long_replay(trial):
    """20 people open a replay whose frames grow with each move, to 53 MB in all."""
    short, long = await store_replays(trial.server, "growing", trial.size // 3, trial.size)
    growth = (await view_at_once(trial, short))["growth_mb"]
    figures = await view_at_once(trial, long) | {"short_growth_mb": growth}
    if figures["all_served_s"]:  # Otherwise the server is still busy.
        figures |= await sizes_of(trial.server, f"/api/matches/{long}/replay")
    return figures
