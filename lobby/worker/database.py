"""The worker's own database thread, so that pages and logins never hold up a commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import Error, connections

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Database:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker-database")

    async def run(self, query: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        def call() -> T:
            try:
                return query(*arguments)
            except Error:
                connections.close_all()  # the next query connects anew
                raise

        return await asyncio.get_running_loop().run_in_executor(self._thread, call)

    async def close(self) -> None:
        await self.run(connections.close_all)
        self._thread.shutdown()
