"""What frames cost, and how soon they come."""

import asyncio

from games.builtin.snake.rules import ACTIONS
from tests.bench.speed.scene import Figure, scene, throwaway

FLOW = {"frames_a_second": Figure("frames a second"), "gap_p99": Figure("gap p99, ms")}
ECHO = {"echo_p50": Figure("echo p50, ms"), "echo_p99": Figure("echo p99, ms")}
ROLES = {
    f"us_in_{role}": Figure(f"  in {role}") for role in ("web", "worker", "redis", "postgresql")
}


@scene(
    "frame",
    size=100,
    unit="rooms",
    takes=40,
    runs=3,
    sides=("playhall", "release", "colyseus"),
    figures={
        "us_a_frame": Figure("CPU a frame, µs", most=0.8, of="colyseus"),
        "frame_bytes": Figure("mean frame, bytes", most=300),
        **FLOW,
        **ECHO,
    },
)
async def frame(trial):
    """Arena rooms play whole matches, from `ready` until the results are sent."""
    async with throwaway(trial.server.arena(30), rematch=False) as load:
        rooms = await load.add_rooms(trial.size, players=4, start=False)
        await asyncio.sleep(1)
        with trial.window(load) as figures:
            load.start(rooms)
            await load.until(lambda: all(room.results for room in rooms), 120, "the results")
    return figures


@scene(
    "frame-apart",
    size=100,
    unit="rooms",
    takes=45,
    runs=3,
    sides=("apart", "release-apart", "colyseus"),
    apart=True,
    figures={
        "us_a_frame": Figure("CPU a frame, µs", most=1.2, of="colyseus"),
        **ROLES,
        **FLOW,
        **ECHO,
    },
)
async def frame_apart(trial):
    """As `frame`, with a separate web process and worker."""
    return await frame(trial)


@scene(
    "echo",
    size=100,
    unit="rooms",
    takes=20,
    seconds=10,
    runs=3,
    sides=("playhall", "release", "colyseus"),
    figures={
        **{key: figure._replace(most=1, of="colyseus") for key, figure in ECHO.items()},
        "us_a_frame": Figure("CPU a frame in mid-match, µs"),
        **FLOW,
    },
)
async def echo(trial):
    """Arena players time each input until a frame acknowledges it."""
    async with throwaway(trial.server.arena(120)) as load:
        await load.add_rooms(trial.size, players=4)
        return await _watch_in_play(trial, load, settle=1)


@scene(
    "spectators",
    size=1000,
    unit="spectators",
    takes=20,
    seconds=5,
    runs=3,
    sides=("playhall", "socketio"),
    figures={"us_a_frame": Figure("CPU a frame, µs", most=1.2, of="socketio"), **FLOW},
)
async def spectators(trial):
    """Strangers watch one arena room."""
    async with throwaway(trial.server.arena(120)) as load:
        await load.add_rooms(1, players=4, spectators=trial.size)
        return await _watch_in_play(trial, load, settle=1)


@scene(
    "memory",
    size=200,
    unit="added rooms",
    takes=40,
    seconds=10,  # Replays stop growing in this time.
    runs=3,
    sides=("playhall", "colyseus"),
    figures={
        "kb_a_socket": Figure("kB a socket", most=0.6, of="colyseus"),
        "kb_less_young": Figure("less V8's young generation", most=0.6, of="colyseus"),
        **FLOW,
    },
)
async def memory(trial):
    """Arena rooms are added to a tenth as many.

    More could swamp a contender, whose backlogs would then count.
    """
    server = trial.server
    async with throwaway(server.arena(120)) as load:
        await load.add_rooms(trial.scaled(20), players=4)
        await load.playing()
        await asyncio.sleep(8)  # Node gives memory back at first
        before, young, sockets = server.resident_bytes(), server.young_bytes(), load.sockets()
        await load.add_rooms(trial.size, players=4)
        figures = await _watch_in_play(trial, load, settle=0)
        after, sockets = server.resident_bytes(), load.sockets() - sockets
        young = server.young_bytes() - young
    return figures | {
        "resident_before": before,
        "resident_after": after,
        "kb_a_socket": (after - before) / sockets / 1000,
        "kb_less_young": (after - before - young) / sockets / 1000,
    }


@scene(
    "sizes",
    size=32,
    unit="snakes",
    takes=25,
    seconds=15,
    runs=3,
    figures={"frame_bytes": Figure("mean frame, bytes", most=2000)},
)
async def sizes(trial):
    """Snakes steer at random in one room, once they have unrolled."""
    site = trial.server.game("snake", ACTIONS, seconds=180)
    async with throwaway(site, inputs_a_second=2) as load:
        await load.add_rooms(1, players=trial.size)
        return await _watch_in_play(trial, load, settle=2)


@scene(
    "reversi",
    size=1000,
    unit="rooms",
    takes=50,
    seconds=10,
    runs=3,
    figures={
        "echo_p50": Figure("move to frame p50, ms"),
        "echo_p99": Figure("move to frame p99, ms", most=50),
    },
)
async def reversi(trial):
    """Each Reversi room makes a move every 5 s."""
    async with throwaway(trial.server.game("reversi"), move_seconds=5) as load:
        await load.add_rooms(trial.size, players=2)
        return await _watch_in_play(trial, load, settle=2)


async def _watch_in_play(trial, load, settle):
    await load.playing()
    await asyncio.sleep(settle)
    return await trial.watch(load, trial.seconds)
