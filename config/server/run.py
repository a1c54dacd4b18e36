"""Runs Daphne on a listening socket until a signal stops it."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from twisted.internet.defer import Deferred

from config.server.guards import MAX_MESSAGE, MAX_UNREAD, SEND_BUFFER, GuardedFactory
from config.server.pacing import pace_arrivals
from config.server.short_path import ShortPathSocket
from games.net.consumer import WAIT_FOR_TABLE
from games.net.layer import Mailbox
from games.net.socket_writer import EXTENSION
from games.net.tasks import cancel_all_tasks

FAREWELL = 1  # seconds for requests to finish and close frames to go out


class SiteServer(Server):  # type: ignore[misc]
    """Daphne has no lifespan events, and at shutdown it cancels consumers without a word."""

    def __init__(
        self, application: object, listener: socket.socket, lifespan: AsyncExitStack
    ) -> None:
        super().__init__(
            application,
            endpoints=["adopted below"],
            ready_callable=self._adopt,
            application_close_timeout=WAIT_FOR_TABLE + 5,
            websocket_max_message_size=MAX_MESSAGE,
            websocket_max_frame_size=MAX_MESSAGE,
            websocket_handshake_timeout=20,  # a crowd that comes back at once is admitted in turn
            websocket_timeout=-1,  # a projector may stay on for days
        )
        self.endpoints: list[str] = []
        self._listener = listener
        self._lifespan = lifespan

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] != "websocket":
            return super().create_application(protocol, scope)
        # As Daphne does it, but with a writer, and a queue that takes a quarter of the memory.
        inbox = Mailbox(MAX_UNREAD)  # which the socket's own bound is reached before
        scope |= {"asgi": {"version": "3.0"}, "extensions": {EXTENSION: protocol.writer}}
        running = self.application(scope, inbox.get, partial(self.handle_reply, protocol))
        self.connections[protocol]["application_instance"] = asyncio.ensure_future(running)
        return inbox

    def kill_all_applications(self) -> Deferred[None]:
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    def _adopt(self) -> None:
        self.ws_factory.protocol = ShortPathSocket.with_options_of(self.ws_factory)
        with self._listener as listener:  # Twisted works on a duplicate
            listener.setblocking(False)
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)  # inherited
            self._port = reactor.adoptStreamPort(
                listener.fileno(), listener.family, GuardedFactory(self)
            )
        pace_arrivals(self._port)

    async def _shut_down(self) -> None:
        self._port.stopListening()
        try:
            await self._lifespan.aclose()
        finally:
            running = [details.get("application_instance") for details in self.connections.values()]
            if tasks := [task for task in running if task]:
                await asyncio.wait(tasks, timeout=FAREWELL)
            await cancel_all_tasks()


def run(
    application: object,
    listener: socket.socket,
    lifespan: AbstractAsyncContextManager[None],
    announce: Callable[[], None],
) -> None:
    entered = AsyncExitStack()
    twisted_loop.run_until_complete(entered.enter_async_context(lifespan))
    reactor.callWhenRunning(announce)  # not before a signal would stop it cleanly
    SiteServer(application, listener, entered).run()
