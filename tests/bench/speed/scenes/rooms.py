"""Finds how many arena rooms a core holds, by adding and removing rooms on one running server."""

import asyncio

from config.tools.client import ToolError
from tests.bench.speed.scene import TIMEOUT, Figure, scene, throwaway

LANDMARKS = (20, 100, 200)  # always visited, for the curve
RESOLUTION = 1.05
LONGEST_STRIDE = 1.5
MOST_ROOMS = 2000
WINDOW = 3  # seconds
FEWEST_FRAMES, LONGEST_GAP, LONGEST_ECHO = 19, 100, 150


def holds(figures):
    report = figures["report"]
    return (
        not figures["faults"]
        and report["sockets"] == 4 * figures["rooms"]
        and report["frames"] >= FEWEST_FRAMES * 4 * figures["rooms"] * report["seconds"]
        and figures["gap_p99"] < LONGEST_GAP
        and figures["echo_p99"] is not None
        and figures["echo_p99"] < LONGEST_ECHO
    )


async def search(test, landmarks, most, guess=None):
    """The most rooms for which `test` passes. A good guess saves most of the steps."""
    held, failed = 0, most + 1

    async def visit(rooms):
        nonlocal held, failed
        if not held < rooms < failed:
            return None
        passed = await test(rooms)
        held, failed = (rooms, failed) if passed else (held, rooms)
        return passed

    for rooms in landmarks:
        await visit(rooms)
    stride, upward = LONGEST_STRIDE, failed > most
    if guess and (passed := await visit(guess)) is not None:
        stride, upward = RESOLUTION, passed
    # Stride away from what is known until the answer changes, then halve what lies between.
    while upward == await visit(
        min(most, max(held + 1, int(held * stride))) if upward else -int(-failed // stride)
    ):
        stride = min(stride**2, LONGEST_STRIDE)
    while failed > max(held + 1, held * RESOLUTION):
        await visit((held + failed) // 2)
    return held


@scene(
    "rooms",
    size=MOST_ROOMS,
    unit="rooms at most",
    takes=120,
    runs=3,
    sides=("playhall", "colyseus"),
    figures={
        "rooms": Figure("rooms held", least=0.8, of="colyseus"),
        **{f"us_at_{n}": Figure(f"CPU a frame at {n} rooms, µs") for n in LANDMARKS},
        "rise": Figure("CPU a frame, 200 rooms over 20", most=1),
    },
)
async def rooms(trial):
    """Arena rooms are added and removed, to find how many a core holds."""
    curve = []

    async with throwaway(trial.server.arena(120)) as load:

        async def test(number):
            try:
                await _resize(load, number)
                for _ in range(2):  # in so short a window, one hiccup is the 99th percentile
                    point = await _watch_full_window(trial, load) | {"rooms": number}
                    if passed := holds(point):
                        break
            except ToolError as error:
                point, passed = {"rooms": number, "error": str(error)}, False
            curve.append(point | {"held": passed})
            return passed

        landmarks = sorted({trial.scaled(number) for number in LANDMARKS})
        guess = trial.earlier and trial.earlier["rooms"]
        held = await search(test, landmarks, trial.size, guess)
    curve.sort(key=lambda point: point["rooms"])
    beyond = next((point for point in curve if not point["held"]), None)
    gave_out = beyond is None or beyond.get("generator_was_the_limit", False)
    figures = {"rooms": held, "generator_was_the_limit": gave_out, "curve": curve}
    for number in LANDMARKS:
        at = (point for point in curve if point["rooms"] == trial.scaled(number))
        figures[f"us_at_{number}"] = next(at, {}).get("us_a_frame")
    if figures["us_at_20"] and figures["us_at_200"]:
        figures["rise"] = figures["us_at_200"] / figures["us_at_20"]
    return figures


async def _resize(load, number):
    broken = [
        room for room in load.rooms if not (room.started and all(p.transport for p in room.players))
    ]
    await load.remove_rooms(broken)
    await load.remove_rooms(load.rooms[: max(0, len(load.rooms) - number)])  # nearest their end
    await load.add_rooms(number - len(load.rooms), players=4)


async def _watch_full_window(trial, load):
    """Measures a time in which no room is between matches, as that would lighten the load."""
    firsts = [room.players[0] for room in load.rooms]
    for _ in range(10):
        await load.until(
            lambda: all(each.playing for each in firsts if each.transport), TIMEOUT, "the matches"
        )
        results = sum(room.results for room in load.rooms)
        await asyncio.sleep(0.5)
        figures = await trial.watch(load, WINDOW)
        if sum(room.results for room in load.rooms) == results:
            return figures
    raise ToolError("A match ended in every window.")
