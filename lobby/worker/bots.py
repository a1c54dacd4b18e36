"""Asks bots for their moves. A bot that thinks for long does so in another process."""

import asyncio
import logging
import multiprocessing
import os
import pickle
import secrets
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from games import Action, Level, Sight, folders, registry
from games.bot_process import NoCopyError, prepare_bot_process, think
from games.core.bot import decide, random_bot
from games.core.contract import GAME_FAULTS, TooSlowError
from games.core.room.effects import BotRequest
from lobby.worker.time_share import MAX_CHARGE_SECONDS, SLICE_SECONDS

logger = logging.getLogger(__name__)

T = TypeVar("T")

PROCESSES_A_GAME = min(4, os.cpu_count() or 1)
NICENESS = 10  # On a busy machine, ticks matter more than bots.
DEADLINE_SECONDS = 10
DEADLINE_STEPS = 10  # It is waited for in steps, so that a suspended server loses only one.
MAX_OVERRUN_SECONDS = 1  # Decisions on the event loop may get this far behind one for each slice.


class BotProcess:
    """One process, which starts when it is first asked, and again after it has been stopped."""

    def __init__(self, niceness: int) -> None:
        self._prepare = partial(prepare_bot_process, niceness)
        self._executor: ProcessPoolExecutor | None = None
        self._pid = 0

    async def call(self, function: Callable[[], T], seconds: float) -> T:
        if self._executor is None:
            context = multiprocessing.get_context("spawn")  # Forking with threads is unsafe.
            self._executor, self._pid = ProcessPoolExecutor(1, context, self._prepare), 0
        executor, answer = self._executor, None
        try:
            self._pid = self._pid or await asyncio.wrap_future(executor.submit(os.getpid))
            answer = asyncio.wrap_future(executor.submit(function))
            for _ in range(DEADLINE_STEPS):
                if (await asyncio.wait([answer], timeout=seconds / DEADLINE_STEPS))[0]:
                    return answer.result()
            raise TimeoutError(f"the bot had not answered after {seconds} s")
        except BrokenExecutor:
            self.stop()
            raise
        finally:
            if answer and answer.cancel():  # It is still thinking, perhaps for ever.
                with suppress(OSError):
                    os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))
                self.stop()

    def stop(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = None


class BotPool:
    """Each game has its own processes, so that its bots cannot keep another's waiting."""

    def __init__(self) -> None:
        self._processes: list[BotProcess] = []
        self._free = defaultdict[str, asyncio.LifoQueue[BotProcess]](self._new_processes)
        self._too_slow: set[str] = set()  # These games' bots held up the event loop.
        self._overrun = defaultdict[str, float](float)
        self._died: set[str] = set()  # These games' last decisions ended with a dead process.
        self._not_copied: set[str] = set()  # The log has said why these games' bots get no copy.

    def thinks(self, game: str) -> bool:
        """True if the game's bots decide in other processes."""
        bot = registry.installed()[game].bot
        return bot.thinks or bot.imagines or game in self._too_slow

    def answer_here(self, game: str, request: BotRequest) -> Action | None:
        """Decide on the event loop. A game whose bots keep holding it up `thinks` from then on."""
        began = time.perf_counter()
        try:
            return decide(registry.installed()[game].bot, *_job(request))
        except GAME_FAULTS as fault:
            if isinstance(fault, TooSlowError):
                self._too_slow.add(game)
            return _after_failure(game, request)
        finally:
            took = min(time.perf_counter() - began, MAX_CHARGE_SECONDS)
            self._overrun[game] = max(0, self._overrun[game] + took - SLICE_SECONDS)
            if self._overrun[game] > MAX_OVERRUN_SECONDS:
                self._too_slow.add(game)
                logger.warning("The bot of %s is slow, and should set `thinks = True`", game)

    async def answer(self, game: str, request: BotRequest) -> Action | None:
        """Decide in another process."""
        bot = registry.installed()[game].bot
        try:
            if isinstance(request.game, bytes):
                try:
                    return await self._think(game, bot, *_job(request), request.game)
                except NoCopyError as why:
                    self._log_no_copy(game, str(why))
            elif request.game is not None:
                self._log_no_copy(game, repr(request.game))
            return await self._think(game, bot, *_job(request), None)
        except GAME_FAULTS:
            return _after_failure(game, request)

    def stop(self) -> None:
        for process in self._processes:
            process.stop()

    def _log_no_copy(self, game: str, why: str) -> None:
        if game not in self._not_copied:
            self._not_copied.add(game)
            logger.warning("The bot of %s cannot try moves on a copy of the game: %s", game, why)

    async def _think(self, game: str, *arguments: object) -> Action | None:
        job = pickle.dumps(arguments)
        process = await self._free[game].get()
        try:
            action = await process.call(partial(think, folders.mounted, job), DEADLINE_SECONDS)
        except BrokenExecutor:
            if game in self._died:  # The bot itself may be what kills them.
                raise
            self._died.add(game)
            logger.error("A bot's process died; a new one will take over")
            return None  # The table will ask again.
        finally:
            self._free[game].put_nowait(process)
        self._died.discard(game)
        return action

    def _new_processes(self) -> asyncio.LifoQueue[BotProcess]:
        """The last to be freed is used first, so the others start only if they are needed."""
        free = asyncio.LifoQueue[BotProcess]()
        for _ in range(PROCESSES_A_GAME):
            self._processes.append(process := BotProcess(NICENESS))
            free.put_nowait(process)
        return free


def _job(request: BotRequest) -> tuple[Level, Sight, bytes]:
    return request.level, request.sight, secrets.token_bytes(32)


def _after_failure(game: str, request: BotRequest) -> Action | None:
    logger.exception("The bot of %s failed, and moves at random instead", game)
    return decide(random_bot(registry.installed()[game].rules), *_job(request))
