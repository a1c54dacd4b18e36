"""Has the rooms' bots decide in a share of the event loop's time.

A table does not ask a bot again until it has answered. When the share is used up, bots therefore
decide less often, and nothing else has to wait.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from games.core.room.commands import BotAnswer
from games.core.room.effects import BotRequest
from lobby.worker.bots import BotPool
from lobby.worker.room_runner import RoomRunner
from lobby.worker.time_share import TimeShare

SHARE = 0.25
ROUND_TRIP_SECONDS = 0.0005  # The server is charged this for asking a bot in another process.


class BotQueue:
    def __init__(self, run: Callable[[RoomRunner, Callable[[int], None]], None]) -> None:
        """`run` carries out a step in a room, unless the worker no longer has that room."""
        self._run = run
        self._pool = BotPool()
        self._time = TimeShare(SHARE)
        self._tasks: set[asyncio.Task[None]] = set()  # The loop holds tasks only weakly.

    def ask(self, runner: RoomRunner, request: BotRequest) -> None:
        job = partial(self._run, runner, partial(self._decide, runner, request))
        self._time.add(runner, job, ROUND_TRIP_SECONDS * self._pool.thinks(runner.lease.game))

    def stop(self) -> None:
        self._time.stop()
        self._pool.stop()
        for task in self._tasks:
            task.cancel()

    def _decide(self, runner: RoomRunner, request: BotRequest, now: int) -> None:
        game, request = runner.lease.game, runner.table.up_to_date(request, now)
        if self._pool.thinks(game):
            self._tasks.add(task := asyncio.create_task(self._think(runner, request)))
            task.add_done_callback(self._tasks.discard)
        else:
            runner.table.handle(BotAnswer(request, self._pool.answer_here(game, request)), now)

    async def _think(self, runner: RoomRunner, request: BotRequest) -> None:
        answer = BotAnswer(request, await self._pool.answer(runner.lease.game, request))
        self._run(runner, partial(runner.table.handle, answer))
