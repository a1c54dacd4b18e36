"""Runs Daphne on a listening socket until a signal stops it."""

import asyncio
import socket
from collections.abc import Callable, Coroutine
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from twisted.internet.defer import Deferred

from games.net.consumer import WAIT_FOR_TABLE

Hook = Callable[[], Coroutine[Any, Any, None]]

FAREWELL = 1  # seconds for requests to finish and close frames to go out


class SiteServer(Server):  # type: ignore[misc]
    """Daphne has no lifespan events, and at shutdown it cancels consumers without a word."""

    def __init__(self, application: object, listener: socket.socket, drain: Hook) -> None:
        super().__init__(
            application,
            endpoints=["adopted below"],
            ready_callable=self._adopt,
            application_close_timeout=WAIT_FOR_TABLE + 5,
        )
        self.endpoints: list[str] = []
        self._listener = listener
        self._drain = drain

    def kill_all_applications(self) -> Deferred[None]:
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    def _adopt(self) -> None:
        with self._listener as listener:  # Twisted works on a duplicate
            listener.setblocking(False)
            self._port = reactor.adoptStreamPort(
                listener.fileno(), listener.family, self.http_factory
            )

    async def _shut_down(self) -> None:
        self._port.stopListening()
        try:
            await self._drain()
        finally:
            running = [details.get("application_instance") for details in self.connections.values()]
            if tasks := [task for task in running if task]:
                await asyncio.wait(tasks, timeout=FAREWELL)
            tasks = list(asyncio.all_tasks() - {asyncio.current_task()})
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def run(application: object, listener: socket.socket, *, start: Hook, drain: Hook) -> None:
    twisted_loop.run_until_complete(start())
    SiteServer(application, listener, drain).run()
