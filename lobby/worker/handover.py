"""Paces a stopping worker, which plays on while the others take its rooms a few at a time.

A room is paused from its release until it has been rebuilt. Were all released together, the last
would wait for all the others.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping

from games.net.tasks import now_ms
from lobby.worker import leases
from lobby.worker.database import Database
from lobby.worker.room_runner import RoomRunner

LIMIT_MS = 60_000  # The rooms that are left by then are released together.
ROOMS_AT_A_TIME = 16
TICKS_AT_A_TIME = 10_000  # Only a batch of one match may have more ticks to play again.
WAIT_FOR_CLAIM_MS = 2000  # The others may never take a batch, as when they lack its game.
LOOK_EVERY_SECONDS = 0.025


async def hand_over(
    worker: str,
    database: Database,
    rooms: Mapping[str, RoomRunner],
    release: Callable[[list[RoomRunner]], Awaitable[None]],
    on_progress: Callable[[], None],
) -> None:
    """Return once `rooms` is empty, the time is up, or no other worker could take them.

    A worker claims a batch only when it has rebuilt the one before, so the claims set the pace.
    """
    if rooms:
        await database.run(leases.mark_stopping, worker)
    deadline = now_ms() + LIMIT_MS
    while rooms and now_ms() < deadline:
        if await database.run(leases.other_takers, worker) == 0:
            return
        await release(batch := _next_batch(rooms.values()))
        on_progress()
        codes, give_up_at = [each.lease.code for each in batch], now_ms() + WAIT_FOR_CLAIM_MS
        while rooms and now_ms() < give_up_at:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            if not await database.run(leases.any_free, codes):
                break


def _next_batch(runners: Collection[RoomRunner]) -> list[RoomRunner]:
    """Real-time matches go before all other rooms, as a pause costs their players the most.

    Of those, the oldest go last, as they may end first and then need no rebuilding.
    """
    waiting = [each for each in runners if each.table.ticks_played] or runners
    batch: list[RoomRunner] = []
    ticks = 0
    for runner in sorted(waiting, key=lambda each: each.table.ticks_played)[:ROOMS_AT_A_TIME]:
        ticks += runner.table.ticks_played
        if ticks <= TICKS_AT_A_TIME or not batch:
            batch.append(runner)
    return batch
