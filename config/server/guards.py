"""Limits what one client can make Daphne hold in memory, as Daphne has no such limits.

These classes read private fields, so pyproject.toml bounds the versions of Daphne and Twisted.
"""

from typing import Any

from autobahn.exception import PayloadExceededError
from daphne.http_protocol import HTTPFactory
from daphne.ws_protocol import WebSocketProtocol

from config.server.back_pressure import PacedResponse
from games.core.protocol import MAX_FRAME_BYTES, CloseCode
from games.net.metrics import DROPS
from games.net.socket_writer import MAX_BACKLOG
from lobby.branding import MAX_UPLOAD_BYTES, UPLOAD_PATH
from lobby.records import MAX_REQUEST_BYTES

MAX_BODY = 256 * 1024
LARGER_BODIES = {b"/api/imports": MAX_REQUEST_BYTES, UPLOAD_PATH.encode(): MAX_UPLOAD_BYTES}
MAX_MESSAGE = MAX_FRAME_BYTES  # Daphne also applies this limit to what the server sends.
MAX_UNREAD = 1024 * 1024  # bytes that a client has sent and its consumer has not read
SEND_BUFFER = 128 * 1024  # The kernel holds up to twice this, besides the socket's backlog.
MESSAGE_OVERHEAD = 256  # Even an empty message takes up this many bytes in the queue.

_TOO_LARGE = b'{"code":"too_large","message":"A request\'s body is at most %d bytes."}'
_REFUSAL = (
    b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
    b"Content-Length: %d\r\nConnection: close\r\n\r\n%b"
)


class GuardedSocket(WebSocketProtocol):  # type: ignore[misc]
    _unread = 0

    def send_text(self, text: str) -> None:
        if self.state == self.STATE_OPEN:
            try:
                self.serverSend(text)
            except PayloadExceededError:
                DROPS.labels("large message").inc()
                self.send_close(CloseCode.RESTARTING)

    def send_close(self, code: int) -> None:
        self.sendClose(int(code))

    def onMessage(self, payload: bytes, isBinary: bool) -> None:  # noqa: N802, N803
        if self.state != self.STATE_OPEN:
            return
        if self.application_queue.empty():
            self._unread = 0
        self._unread += len(payload) + MESSAGE_OVERHEAD
        if self._unread <= MAX_UNREAD:
            super().onMessage(payload, isBinary)
        else:
            DROPS.labels("flooding socket").inc()
            self.send_close(CloseCode.OVERLOADED)

    def sendData(self, data: bytes, *args: Any, **options: Any) -> None:  # noqa: N802
        """The backlog is checked here so that it also covers the pongs to a client's pings."""
        transport = self.transport
        if len(transport.dataBuffer) - transport.offset + transport._tempDataLen <= MAX_BACKLOG:
            super().sendData(data, *args, **options)
        elif not transport._aborting:  # A close frame would only join the backlog, so abort.
            DROPS.labels("slow socket").inc()
            transport.abortConnection()


class GuardedRequest(PacedResponse):
    _received = 0
    _refused = False
    _limit = MAX_BODY

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        path = self.channel._path.partition(b"?")[0]
        self._limit = LARGER_BODIES.get(path.removesuffix(b"/"), MAX_BODY)
        if length is not None and length > self._limit:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._received += len(data)
        if self._received > self._limit:
            self._refuse()
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *line: bytes) -> None:  # noqa: N802
        if self._refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(*line)

    def _refuse(self) -> None:
        """Closes only after a delay, or a client that is still sending would lose the answer."""
        if not self._refused:
            self._refused = True
            DROPS.labels("large request").inc()
            body = _TOO_LARGE % self._limit
            self.channel.transport.write(_REFUSAL % (len(body), body))
            self.channel.callLater(2, self.channel.transport.abortConnection)


class GuardedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> Any:  # noqa: N802
        protocol = super().buildProtocol(address)
        protocol.requestFactory = GuardedRequest
        return protocol
