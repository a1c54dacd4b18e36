"""Asks bots for their moves. A bot that thinks for long does so in another process."""

import asyncio
import logging
import multiprocessing
import os
import pickle
import secrets
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from games import Action, TickGame, folders, registry
from games.bot_process import prepare_bot_process, think
from games.core.bot import decide, random_bot
from games.core.room.effects import BotRequest

logger = logging.getLogger(__name__)


class BotPool:
    def __init__(self) -> None:
        # Ticked games have processes of their own, as a search of a second would crash a snake.
        self._pools: dict[bool, ProcessPoolExecutor] = {}

    async def answer(self, game: str, request: BotRequest) -> Action | None:
        installed = registry.installed()[game]
        ticked = issubclass(installed.rules, TickGame)
        job = (request.level, request.sight, secrets.token_bytes(32))
        try:
            if not installed.bot.thinks:
                return decide(installed.bot, *job)
            pool = self._pool(ticked)
            future = pool.submit(think, folders.mounted, pickle.dumps((installed.bot, *job)))
            return await asyncio.wrap_future(future)
        except BrokenExecutor:
            if self._pools.get(ticked) is pool:
                logger.error("A bot's process died; a new one will take over")
                del self._pools[ticked]
            return None  # The table will ask again.
        except Exception:
            logger.exception("The bot of %s failed, and moves at random instead", game)
            return decide(random_bot(installed.rules), *job)

    def stop(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    def _pool(self, ticked: bool) -> ProcessPoolExecutor:
        if ticked not in self._pools:
            self._pools[ticked] = ProcessPoolExecutor(
                max_workers=min(4, os.cpu_count() or 1),
                mp_context=multiprocessing.get_context("spawn"),  # Forking with threads is unsafe.
                initializer=prepare_bot_process,
            )
        return self._pools[ticked]
