"""One run of each measure on a running server. Each returns its figures, and its raw reports."""

import asyncio
import gc
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from config.tools.loadtest.load import Load
from config.tools.loadtest.player import Script
from games.builtin.snake.rules import ACTIONS

TIMEOUT = 60  # seconds


@dataclass
class Trial:
    """What a measure is given."""

    server: object
    scale: float = 1  # of the rooms and spectators; below 1 only to try the benchmark itself
    profile: Path | None = None
    earlier: dict | None = None  # this contender's figures in the run before

    def scaled(self, number):
        return max(1, round(number * self.scale))

    @contextmanager
    def window(self, load):
        """Gives a dict, which is filled with the figures for the block's time when it ends."""
        figures = {}
        with self.server.profiled(self.profile):
            gc.disable()  # the generator's own pause would show as the server's
            try:
                before = self.server.cpu_by_role()
                load.stats.reset()
                yield figures
                report = load.report()
                spent = {
                    role: now - before[role] for role, now in self.server.cpu_by_role().items()
                }
            finally:
                gc.enable()
        cpu = sum(spent.values())
        figures |= {
            f"us_in_{role}": part / (report.frames or 1) * 1e6 for role, part in spent.items()
        }
        figures |= {
            "us_a_frame": cpu / report.frames * 1e6 if report.frames else None,
            "cpu_share": cpu / report.seconds,
            "frame_bytes": report.frame_bytes,
            "frames_a_second": report.frames_a_second,
            "gap_p99": report.gap_ms and report.gap_ms.p99,
            "echo_p50": report.echo_ms and report.echo_ms.p50,
            "echo_p99": report.echo_ms and report.echo_ms.p99,
            "faults": sum(report.errors.values()) + sum(report.closes.values()),
            "generator_was_the_limit": report.generator.was_the_limit,
            "report": msgspec.to_builtins(report),
        }

    async def watch(self, load, seconds):
        with self.window(load) as figures:
            await asyncio.sleep(seconds)
        return figures


@asynccontextmanager
async def throwaway(site, **script):
    """A load on a server that is about to be thrown away, and so need not be left clean."""
    load = Load(site, Script(timeout=TIMEOUT, **script))
    try:
        yield load
    finally:
        for client in load.clients():
            client.drop()


async def frame(trial):
    """Measures whole matches, from `ready` until the results are stored and sent."""
    async with throwaway(trial.server.arena(30), rematch=False) as load:
        rooms = await load.add_rooms(trial.scaled(100), players=4, start=False)
        await asyncio.sleep(1)
        with trial.window(load) as figures:
            load.start(rooms)
            await load.until(lambda: all(room.results for room in rooms), 120, "the results")
    return figures


async def spectators(trial):
    async with throwaway(trial.server.arena(120)) as load:
        await load.add_rooms(1, players=4, spectators=trial.scaled(1000))
        await load.playing()
        await asyncio.sleep(1)
        return await trial.watch(load, 5)


async def memory(trial):
    """Grows from 20 rooms to 220. More could swamp a contender, whose backlogs would count."""
    server = trial.server
    async with throwaway(server.arena(120)) as load:
        await load.add_rooms(trial.scaled(20), players=4)
        await load.playing()
        await asyncio.sleep(8)  # Node gives memory back at first
        before, young, sockets = server.resident_bytes(), server.young_bytes(), load.sockets()
        await load.add_rooms(trial.scaled(200), players=4)
        await load.playing()
        figures = await trial.watch(load, 10)  # Replays stop growing in this time.
        after, sockets = server.resident_bytes(), load.sockets() - sockets
        young = server.young_bytes() - young
    return figures | {
        "resident_before": before,
        "resident_after": after,
        "kb_a_socket": (after - before) / sockets / 1000,
        "kb_less_young": (after - before - young) / sockets / 1000,
    }


async def sizes(trial):
    """The first seconds are left out: the snakes are still unrolling."""
    site = trial.server.game("snake", ACTIONS, seconds=180)
    async with throwaway(site, inputs_a_second=2) as load:
        await load.add_rooms(1, players=32)
        await load.playing()
        await asyncio.sleep(2)
        return await trial.watch(load, 15)


async def reversi(trial):
    async with throwaway(trial.server.game("reversi"), move_seconds=5) as load:
        await load.add_rooms(trial.scaled(1000), players=2)
        await load.playing()
        await asyncio.sleep(2)
        return await trial.watch(load, 10)
