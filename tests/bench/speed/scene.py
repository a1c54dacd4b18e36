"""What a scene is, and what it is given to measure with.

A scene is a coroutine that puts one load on a fresh server, and returns its figures by name.
"""

import asyncio
import gc
import time
from collections.abc import Callable
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from config.tools.loadtest.load import Load
from config.tools.loadtest.player import Script
from tests.bench.speed.processes import Peaks

TIMEOUT = 60  # seconds
BYSTANDERS = 50  # arena rooms
BESIDE_RELEASE = ("playhall", "release")
SCENES = {}


class Figure(NamedTuple):
    """Its target is `most` or `least`. With `of`, that is a multiple of that contender's figure."""

    label: str
    most: float | None = None
    least: float | None = None
    of: str | None = None


@dataclass
class Scene:
    run: Callable
    figures: dict[str, Figure]
    size: int
    unit: str  # This says what the size counts.
    takes: int  # These are about the seconds that one contender's run takes.
    seconds: float | None = None  # The scene watches for so long, or gives up after it.
    sides: tuple[str, ...] = ("playhall",)  # The targets are for the first.
    runs: int = 1
    apart: bool = False  # It needs a worker in a process of its own.
    awake: bool = True  # The cores are kept awake.
    settings: dict[str, str] = field(default_factory=dict)


def scene(name, **fields):
    def register(run):
        SCENES[name] = Scene(run, **fields)
        return run

    return register


MEMORY = {
    "growth_mb": Figure("memory gained at the peak, MB"),
    "peak_mb": Figure("memory at the peak, MB"),
    "threads": Figure("most threads"),
}
CPU = {"cpu_s": Figure("server CPU, s")}
DISTURBANCE = {
    "longest_gap": Figure("bystanders' longest gap, ms", most=250),
    "gap_p99": Figure("bystanders' gap p99, ms"),
    "faults": Figure("bystanders' errors and closes", most=0),
}


@dataclass
class Trial:
    """One contender's run of a scene."""

    server: object
    another_server: Callable  # It gives a context manager for a fresh server of the same kind.
    size: int
    seconds: float | None
    share: float  # This is the size divided by the scene's own.
    profile: Path | None
    parts: list[str] | None  # `features` runs only these, if any are named.
    earlier: dict | None  # These are the contender's figures from the run before.

    def scaled(self, number):
        return max(1, round(number * self.share))

    @contextmanager
    def usage(self, server=None):
        """Gives a dict, and fills it at the end with the block's time, CPU, memory and threads."""
        figures, server = {}, server or self.server
        with server.profiled(self.profile), Peaks(server.pids.values()) as peaks:
            began, cpu = time.monotonic(), server.cpu_seconds()
            yield figures
            figures |= {"seconds": time.monotonic() - began, "cpu_s": server.cpu_seconds() - cpu}
        figures |= {
            "core_percent": 100 * figures["cpu_s"] / figures["seconds"],
            "growth_mb": (peaks.most_bytes - peaks.first_bytes) / 1e6,
            "peak_mb": peaks.most_bytes / 1e6,
            "threads": peaks.most_threads,
        }

    @contextmanager
    def window(self, load):
        """Gives a dict, and fills it at the end with the figures of the block's frames."""
        figures = {}
        with self.server.profiled(self.profile):
            before = self.server.cpu_by_role()
            with reporting(load) as seen:
                yield figures
            spent = {role: now - before[role] for role, now in self.server.cpu_by_role().items()}
        cpu, frames = sum(spent.values()), seen["report"]["frames"]
        figures |= {f"us_in_{role}": part / (frames or 1) * 1e6 for role, part in spent.items()}
        figures |= seen | {
            "us_a_frame": cpu / frames * 1e6 if frames else None,
            "cpu_share": cpu / seen["report"]["seconds"],
        }

    async def watch(self, load, seconds):
        with self.window(load) as figures:
            await asyncio.sleep(seconds)
        return figures

    @asynccontextmanager
    async def bystanders(self):
        """Gives a load of arena rooms that are playing, to show how much a crowd disturbs them."""
        async with throwaway(self.server.arena(120)) as load:
            await load.add_rooms(min(BYSTANDERS, self.scaled(BYSTANDERS)), players=4)
            await load.playing()
            yield load


@contextmanager
def reporting(load):
    """Gives a dict, and fills it at the end with what the load's players saw during the block."""
    figures = {}
    gc.disable()  # The generator's own pause would show as the server's.
    try:
        load.stats.reset()
        yield figures
        report = load.report()
    finally:
        gc.enable()
    figures |= {
        "frame_bytes": report.frame_bytes,
        "frames_a_second": report.frames_a_second,
        "longest_gap": report.gap_ms and report.gap_ms.max,
        "gap_p99": report.gap_ms and report.gap_ms.p99,
        "echo_p50": report.echo_ms and report.echo_ms.p50,
        "echo_p99": report.echo_ms and report.echo_ms.p99,
        "faults": sum(report.errors.values()) + sum(report.closes.values()),
        "generator_was_the_limit": report.generator.was_the_limit,
        "report": msgspec.to_builtins(report),
    }


@asynccontextmanager
async def throwaway(site, **script):
    """A load on a server that is about to be thrown away, and so need not be left clean."""
    load = Load(site, Script(timeout=TIMEOUT, **script))
    try:
        yield load
    finally:
        for client in load.clients():
            client.drop()


async def seconds_until(condition, limit, every=0.02):
    """Returns None if the condition is still false after `limit` seconds."""
    began = time.monotonic()
    with suppress(TimeoutError):
        async with asyncio.timeout(limit):
            while not condition():  # noqa: ASYNC110 - It is true of many sockets, with no event.
                await asyncio.sleep(every)
            return time.monotonic() - began
    return None
