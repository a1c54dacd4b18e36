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
from games.core.protocol import RefusedError
from games.net.consumer import WAIT_FOR_TABLE
from games.net.layer import Mailbox
from games.net.socket_writer import EXTENSION
from games.net.tasks import cancel_all_tasks

SHUTDOWN_GRACE = 1  # seconds for requests to finish and close frames to go out


class SiteServer(Server):  # type: ignore[misc]
    """Adds an orderly shutdown. Daphne has no lifespan events, and sends no close frames."""

    def __init__(
        self, application: object, listener: socket.socket, lifespan: AsyncExitStack
    ) -> None:
        super().__init__(
            application,
            endpoints=["unused"],  # Daphne demands one, but `_adopt` gives it the socket.
            ready_callable=self._adopt,
            application_close_timeout=WAIT_FOR_TABLE + 5,
            websocket_max_message_size=MAX_MESSAGE,
            websocket_max_frame_size=MAX_MESSAGE,
            websocket_handshake_timeout=20,  # A crowd that reconnects at once has to queue.
            websocket_timeout=-1,  # No limit, because a projector may stay on for days.
        )
        self.endpoints: list[str] = []
        self._listener = listener
        self._lifespan = lifespan

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        """This does what Daphne does, but gives a socket its writer and a much smaller queue."""
        scope["asgi"] = {"version": "3.0"}
        inbox: Mailbox | asyncio.Queue[Any]
        if scope["type"] == "websocket":
            scope["extensions"] = {EXTENSION: protocol.writer}
            inbox = Mailbox(MAX_UNREAD)  # It never fills: `GuardedSocket` closes a flooder first.
            running = self.application(scope, inbox.get, partial(self.handle_reply, protocol))
        else:
            inbox = asyncio.Queue()
            running = self._answer(protocol, scope, inbox.get)
        self.connections[protocol]["application_instance"] = asyncio.ensure_future(running)
        return inbox

    async def _answer(self, request: Any, scope: dict[str, Any], receive: Any) -> None:
        try:
            await self.application(scope, receive, partial(self.handle_reply, request))
        except RefusedError as refusal:  # A replay was deleted during its download, for example.
            request.handle_exception(refusal)  # Daphne would also log it as a fault.

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.accept" and protocol.state == protocol.STATE_CLOSED:
            # The client gave up waiting, and may be back on another socket. If this one entered
            # its room, it would take that one's place.
            raise asyncio.CancelledError
        if message["type"] == "http.response.body":
            await protocol.send_body(message)
        else:
            await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Deferred[None]:
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    def _adopt(self) -> None:
        # After Autobahn's own 1 s, a slow client's connection is reset, and its last messages lost.
        self.ws_factory.closeHandshakeTimeout = 5
        self.ws_factory.protocol = ShortPathSocket.with_options_of(self.ws_factory)
        with self._listener as listener:  # Twisted duplicates the socket, so ours is closed.
            listener.setblocking(False)
            # Each accepted socket inherits this buffer size.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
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
                await asyncio.wait(tasks, timeout=SHUTDOWN_GRACE)
            await cancel_all_tasks()


def run(
    application: object,
    listener: socket.socket,
    lifespan: AbstractAsyncContextManager[None],
    announce: Callable[[], None],
) -> None:
    entered = AsyncExitStack()
    twisted_loop.run_until_complete(entered.enter_async_context(lifespan))
    reactor.callWhenRunning(announce)  # By then, a signal stops the server cleanly.
    SiteServer(application, listener, entered).run()
