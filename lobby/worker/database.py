"""The worker's own database thread, so that pages and logins never hold up a commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar, TypeVarTuple

from django.db import Error, InterfaceError, OperationalError, connection, connections

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A busy loop takes the interpreter back at every row, until even the leases cannot be renewed. So
# it stands aside for a moment whenever a query is overdue. Both in seconds.
OVERDUE = 0.1
STAND_ASIDE = 0.025

OUTAGES = (OperationalError, InterfaceError)
# Outages too, though psycopg files them under internal errors: the server has ended the
# transaction of a process that stalled, or has become a read-only standby.
_INTERNAL_OUTAGES = {"25P03", "25006"}
DEADLOCK = "40P01"


def sqlstate(error: Error) -> str | None:
    """PostgreSQL's code for the error."""
    return getattr(error.__cause__, "sqlstate", None)


class Database:
    def __init__(self, on_outage: Callable[[], None]) -> None:
        self._on_outage = on_outage
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker-database")

    async def run(self, query: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        loop = asyncio.get_running_loop()

        def tell_at_once(execute: Callable[..., object], *statement: object) -> object:
            """On its way out of a failed transaction, Django first spends seconds reconnecting."""
            try:
                return execute(*statement)
            except OUTAGES as error:
                if sqlstate(error) != DEADLOCK:
                    loop.call_soon_threadsafe(self._on_outage)
                raise

        def call() -> T:
            try:
                with connection.execute_wrapper(tell_at_once):
                    return query(*arguments)
            except Error as error:
                connections.close_all()  # the next query connects anew
                if sqlstate(error) in _INTERNAL_OUTAGES:
                    raise OperationalError(error) from error
                raise

        answer = asyncio.wrap_future(job := self._thread.submit(call))
        try:
            while not (await asyncio.wait([answer], timeout=OVERDUE))[0]:
                if job.running():  # or each caller that waits behind it would stand aside too
                    wait([job], STAND_ASIDE)
            return answer.result()
        except OUTAGES:
            self._on_outage()
            raise
        finally:
            answer.cancel()

    async def close(self) -> None:
        await self.run(connections.close_all)
        self._thread.shutdown()
