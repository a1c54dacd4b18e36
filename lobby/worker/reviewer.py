"""Works out the reviews that have been asked for, in processes that live bots never wait for."""

import asyncio
import logging
import os
import pickle
from concurrent.futures import BrokenExecutor
from functools import partial

from games import folders, registry, review_process
from games.core.messages import Message
from games.net.tasks import keep_running
from games.review import ReviewedMove
from lobby.results import reviews
from lobby.results.reviews import Claim
from lobby.worker.bots import BotProcess
from lobby.worker.database import Database

logger = logging.getLogger(__name__)

PROCESSES = max(1, min(4, os.cpu_count() or 1) - 1)
NICENESS = 19  # It is the lowest priority, so reviews get only the CPU time that bots leave.
POLL_EVERY_SECONDS = 0.5
CPU_SECONDS_A_MOVE = 10
CPU_SECONDS_A_MATCH = 120
DEADLINE_SECONDS = 60  # This ends a call that sleeps, or that swallows its interruption.


class Reviewer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._looking = asyncio.Lock()  # However many processes are idle, only one polls.
        self._leases: dict[BotProcess, str] = {}  # Each process has its latest lease here.

    def start(self) -> list[asyncio.Task[None]]:
        """Return the tasks, which stop their processes when they are cancelled."""
        return [self._start_one(BotProcess(NICENESS)) for _ in range(PROCESSES)]

    async def release(self) -> None:
        """Hand back the jobs of the cancelled tasks, so that another worker need not wait."""
        if leases := list(self._leases.values()):
            await self._database.run(partial(reviews.release, leases, count_try=False))

    def _start_one(self, process: BotProcess) -> asyncio.Task[None]:
        async def review_next() -> None:
            async with self._looking:
                while not (claim := await self._database.run(reviews.claim)):  # noqa: ASYNC110
                    await asyncio.sleep(POLL_EVERY_SECONDS)
            self._leases[process] = claim.lease
            await self._review(claim, process)

        task = keep_running(review_next)
        task.add_done_callback(lambda _: process.stop())
        return task

    async def _review(self, claim: Claim, process: BotProcess) -> None:
        run, lease, work = self._database.run, claim.lease, Work(claim, process)
        task = asyncio.create_task(work.judge_moves())
        try:
            while not (await asyncio.wait([task], timeout=POLL_EVERY_SECONDS))[0]:
                if not await run(reviews.renew, lease, len(work.moves), work.total):
                    return
        finally:
            task.cancel()
            await asyncio.wait([task])
        match task.exception():
            case None:
                await run(reviews.finish, lease, work.moves)
            case BrokenExecutor():  # The system may have killed it, so there is another try.
                logger.error("A process died while it reviewed a match of %s", claim.game)
                await run(partial(reviews.release, [lease], count_try=True))
            case error:
                logger.error("The review of a match of %s failed", claim.game, exc_info=error)
                too_slow = isinstance(error, TimeoutError)
                why = Message.REVIEW_TOO_SLOW if too_slow else Message.REVIEW_FAILED
                await run(reviews.fail, lease, why)


class Work:
    """One review in a process, and how far it has come."""

    def __init__(self, claim: Claim, process: BotProcess) -> None:
        self.moves: list[ReviewedMove] = []
        self.total: int | None = None
        self._claim = claim
        self._process = process

    async def judge_moves(self) -> None:
        claim, game = self._claim, registry.installed()[self._claim.game]
        job = pickle.dumps((game.rules, game.bot, claim.setup, claim.journal))
        begin = partial(review_process.begin, folders.mounted, job)
        self.total = await self._process.call(begin, DEADLINE_SECONDS)
        judge = partial(review_process.judge_next_move, CPU_SECONDS_A_MOVE, CPU_SECONDS_A_MATCH)
        for _ in range(self.total):
            self.moves.append(await self._process.call(judge, DEADLINE_SECONDS))
