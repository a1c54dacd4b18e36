"""Asks bots for their moves. A bot that thinks for long does so in another process."""

import asyncio
import logging
import multiprocessing
import os
import pickle
import secrets
import signal
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from games import Action, folders, registry
from games.bot_process import NoCopyError, prepare_bot_process, think
from games.core.bot import decide, random_bot
from games.core.contract import GAME_FAULTS, TooSlowError
from games.core.room.effects import BotRequest

logger = logging.getLogger(__name__)

T = TypeVar("T")

PROCESSES_A_GAME = min(4, os.cpu_count() or 1)
NICENESS = 10  # On a busy machine, ticks matter more than bots.
DEADLINE_SECONDS = 10
DEADLINE_STEPS = 10  # It is waited for in steps, so that a suspended server loses only one.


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
        self._died: set[str] = set()  # These games' last decisions ended with a dead process.
        self._not_copied: set[str] = set()  # The log has said why these games' bots get no copy.

    async def answer(self, game: str, request: BotRequest) -> Action | None:
        installed = registry.installed()[game]
        job = (request.level, request.sight, secrets.token_bytes(32))
        try:
            if isinstance(request.game, bytes):
                try:
                    return await self._think(game, installed.bot, *job, request.game)
                except NoCopyError as why:
                    self._log_no_copy(game, str(why))
            elif request.game is not None:
                self._log_no_copy(game, repr(request.game))
            if installed.bot.thinks or installed.bot.imagines or game in self._too_slow:
                return await self._think(game, installed.bot, *job, None)
            return decide(installed.bot, *job)
        except GAME_FAULTS as fault:
            if isinstance(fault, TooSlowError):
                self._too_slow.add(game)
            logger.exception("The bot of %s failed, and moves at random instead", game)
            return decide(random_bot(installed.rules), *job)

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
