"""The worker's own database thread, so that pages and logins never hold up a commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar, TypeVarTuple

from django.db import Error, InterfaceError, OperationalError, connection, connections

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A busy event loop takes the interpreter back from this thread at every row, until even the leases
# cannot be renewed. So the loop pauses for STAND_ASIDE seconds when a query has taken OVERDUE.
OVERDUE = 0.1
STAND_ASIDE = 0.025

OUTAGES = (OperationalError, InterfaceError)
# psycopg reports these two outages as internal errors. The server has ended the transaction of a
# process that stalled, or it has become a read-only standby.
_INTERNAL_OUTAGES = {"25P03", "25006"}
_CONNECTION_LOST = ("08", "57P")
DEADLOCK = "40P01"


def sqlstate(error: Error) -> str | None:
    """Return PostgreSQL's code for the error."""
    return getattr(error.__cause__, "sqlstate", None)


def is_unreachable(error: Error) -> bool:
    """True if the database did not answer, and False if it answered with a refusal."""
    code = sqlstate(error) or getattr(error.__cause__, "sqlite_errorname", None)
    return code is None or code.startswith(_CONNECTION_LOST)


class Database:
    def __init__(self, on_outage: Callable[[], None]) -> None:
        self._on_outage = on_outage
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker-database")

    async def run(self, query: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        loop = asyncio.get_running_loop()

        def report_outage_at_once(execute: Callable[..., object], *statement: object) -> object:
            """Django spends seconds reconnecting before this error leaves a transaction."""
            try:
                return execute(*statement)
            except OUTAGES as error:
                if is_unreachable(error):  # The caller may cure other errors.
                    loop.call_soon_threadsafe(self._on_outage)
                raise

        def call() -> T:
            try:
                with connection.execute_wrapper(report_outage_at_once):
                    return query(*arguments)
            except Error as error:
                connections.close_all()  # The next query connects anew.
                if sqlstate(error) in _INTERNAL_OUTAGES:
                    raise OperationalError(error) from error
                raise

        answer = asyncio.wrap_future(job := self._thread.submit(call))
        try:
            while not (await asyncio.wait([answer], timeout=OVERDUE))[0]:
                if job.running():  # Callers whose queries are only queued must not pause it too.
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
