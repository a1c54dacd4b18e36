"""A short way through Daphne for the small text frames that make up nearly all traffic.

Those frames are read from and written to the bare socket, so this must never be given a TLS
transport. Everything else takes the long path, through Twisted and Autobahn. This module reads
private fields of both, so pyproject.toml bounds their versions.
"""

import time
from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from config.server.guards import GuardedSocket
from config.server.low_memory import LowMemorySocket
from config.server.pacing import call_paced

WHOLE_TEXT = 0x81  # a frame's first byte: final, without extensions, text
MASKED = 0x80
SHORT = 126  # A length below this fits in a frame's second byte.
MEDIUM = 2**16
HEADER = 6  # of a short frame from a client: two bytes, then the mask
READ_SIZE = 448  # This holds several frames, yet suits Python's fast allocator for small objects.
CLOSED_WRITER: Any = SimpleNamespace(heard=False, on_pong=None)


@lru_cache(maxsize=1)  # A room's sockets are sent the same text one after another.
def _frame(text: str) -> bytes | None:
    payload = text.encode()
    if len(payload) < SHORT:
        return b"%c%c%b" % (WHOLE_TEXT, len(payload), payload)
    if len(payload) < MEDIUM:
        return b"%c%c%b%b" % (WHOLE_TEXT, SHORT, len(payload).to_bytes(2), payload)
    return None


class ShortPath:
    """Reads and writes one socket. It is kept small, as Daphne's objects miss the CPU's cache."""

    __slots__ = ("_protocol", "_socket", "heard", "on_pong", "on_text", "usable")

    def __init__(self, protocol: "ShortPathSocket") -> None:
        self.on_text: Callable[[str], None] | None = None
        self.on_pong: Callable[[bytes], None] | None = None
        self.usable = False  # True if the socket is known to be open and the long path is idle.
        self.heard = False  # True if a message came since Daphne last looked for silent sockets.
        self._protocol = protocol
        self._socket = protocol.transport.socket

    def send_text(self, text: str) -> None:
        """Writes at once, where Twisted would queue the frame until the loop's next turn."""
        if not ((frame := _frame(text)) and (self.usable or self._check_usable())):
            self._protocol.send_text(text)
            return
        try:
            sent = self._socket.send(frame)
        except OSError:  # The socket is full or broken. Twisted will find out which.
            sent = 0
        if sent < len(frame):
            self._protocol.sendData(frame[sent:])

    def send_close(self, code: int) -> None:
        self._protocol.send_close(code)

    def send_ping(self, payload: bytes) -> None:
        # A client may answer only its latest ping, and is cut off if it leaves out Daphne's.
        if not self._protocol.autoPingTimeoutCall:
            self._protocol.sendPing(payload)

    def read(self) -> None:
        if not (self.on_text and (self.usable or self._check_usable())):
            self._protocol.read()
            return
        try:
            data = self._socket.recv(READ_SIZE)
        except BlockingIOError:  # There was nothing to read after all.
            return
        except OSError:
            data = b""
        if not data:  # The connection has ended or failed. Twisted's own read will see that too.
            self._protocol.transport.stopReading()
            call_paced(self._protocol.read)
            return
        while self.usable and len(data) > HEADER and data[0] == WHOLE_TEXT:
            size = data[1] ^ MASKED
            if size >= SHORT or HEADER + size > len(data):
                break
            mask = int.from_bytes((data[2:HEADER] * 32)[:size])
            payload = (int.from_bytes(data[HEADER : HEADER + size]) ^ mask).to_bytes(size)
            if not payload.isascii():
                break
            self.heard, data = True, data[HEADER + size :]
            self.on_text(payload.decode())
        if data:
            self._protocol.dataReceived(data)

    def _check_usable(self) -> bool:
        protocol, transport = self._protocol, self._protocol.transport
        self.usable = (
            protocol.state == protocol.STATE_OPEN
            and not (transport.dataBuffer or transport._tempDataLen)
            and not (protocol.data or protocol.current_frame or protocol.inside_message)
            and not protocol.autoPingTimeoutCall  # Autobahn must see a message to cancel this.
            and protocol.application_queue.empty()
        )
        return self.usable


class ShortPathSocket(GuardedSocket, LowMemorySocket):
    """Turns the short path off whenever data takes the long one, so that order is kept."""

    def connectionMade(self) -> None:  # noqa: N802
        self.writer = ShortPath(self)
        super().connectionMade()

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        # Our reader replaces the reactor's. The reactor must first have one of its own, or it
        # would not remove ours when the connection ends.
        self.transport.startReading()
        self.transport.reactor._asyncioEventloop.add_reader(
            self.transport.fileno(), self.writer.read
        )

    def read(self) -> None:
        if self.transport.connected:
            self.transport.reactor._readOrWrite(self.transport, True)

    def onPong(self, payload: bytes) -> None:  # noqa: N802
        if self.writer.on_pong:
            self.writer.on_pong(payload)

    def check_timeouts(self) -> None:
        if self.writer.heard:
            self.writer.heard, self.last_ping = False, time.time()
        if time.time() - self.last_ping > self.server.ping_interval:
            call_paced(super().check_timeouts)  # A whole crowd may be due its pings at once.
        else:
            super().check_timeouts()

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        self.writer.usable = False
        super().dataReceived(data)

    def sendData(self, *arguments: Any, **options: Any) -> None:  # noqa: N802
        self.writer.usable = False
        super().sendData(*arguments, **options)

    def dropConnection(self, abort: bool = False) -> None:  # noqa: N802
        self.writer.usable = False
        super().dropConnection(abort)

    def connectionLost(self, *reason: Any) -> None:  # noqa: N802
        self.writer.usable = False
        super().connectionLost(*reason)
        self.writer = CLOSED_WRITER  # This breaks the cycle between the socket and its writer.
