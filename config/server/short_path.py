"""A short way through Daphne for the small text frames that make up nearly all traffic.

All else is left to Autobahn. This reads private fields of it and of Twisted, so pyproject.toml
bounds their versions. It works on the bare socket, and so must never be given a TLS transport.
"""

import time
from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from config.server.guards import GuardedSocket
from config.server.lean import LeanSocket
from config.server.pacing import in_turn

WHOLE_TEXT = 0x81  # a frame's first byte: final, without extensions, text
MASKED = 0x80
SHORT = 126  # a length below this fits in a frame's second byte
MEDIUM = 2**16
HEADER = 6  # of a short frame from a client: two bytes, then the mask
LONGEST_READ = 448  # a late server finds several frames; Python allocates this much quickly
CLOSED_WRITER: Any = SimpleNamespace(heard=False)


@lru_cache(maxsize=1)  # a room's sockets are sent the same text in turn
def _frame(text: str) -> bytes | None:
    payload = text.encode()
    if len(payload) < SHORT:
        return b"%c%c%b" % (WHOLE_TEXT, len(payload), payload)
    if len(payload) < MEDIUM:
        return b"%c%c%b%b" % (WHOLE_TEXT, SHORT, len(payload).to_bytes(2), payload)
    return None


class ShortPath:
    """A socket's writer. It is small, as reading Daphne's large objects misses the CPU's cache."""

    __slots__ = ("_protocol", "_socket", "clear", "heard", "on_text")

    def __init__(self, protocol: "ShortPathSocket") -> None:
        self.on_text: Callable[[str], None] | None = None
        self.clear = False  # known to be open, with nothing under way on the long path
        self.heard = False  # since Daphne last looked for silent sockets
        self._protocol = protocol
        self._socket = protocol.transport.socket

    def send_text(self, text: str) -> None:
        """Twisted would queue the frame, and write it on the loop's next turn."""
        if not ((frame := _frame(text)) and (self.clear or self._has_cleared())):
            self._protocol.send_text(text)
            return
        try:
            sent = self._socket.send(frame)
        except OSError:  # full or broken, which Twisted will find for itself
            sent = 0
        if sent < len(frame):
            self._protocol.sendData(frame[sent:])

    def send_close(self, code: int) -> None:
        self._protocol.send_close(code)

    def read(self) -> None:
        if not (self.on_text and (self.clear or self._has_cleared())):
            self._protocol.read()
            return
        try:
            data = self._socket.recv(LONGEST_READ)
        except BlockingIOError:  # a false alarm
            return
        except OSError:
            data = b""
        if not data:  # the end or a failure, which a second read meets again
            self._protocol.transport.stopReading()
            in_turn(self._protocol.read)
            return
        while self.clear and len(data) > HEADER and data[0] == WHOLE_TEXT:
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

    def _has_cleared(self) -> bool:
        protocol, transport = self._protocol, self._protocol.transport
        self.clear = (
            protocol.state == protocol.STATE_OPEN
            and not (transport.dataBuffer or transport._tempDataLen)
            and not (protocol.data or protocol.current_frame or protocol.inside_message)
            and not protocol.autoPingTimeoutCall  # which any message must cancel
            and protocol.application_queue.empty()
        )
        return self.clear


class ShortPathSocket(GuardedSocket, LeanSocket):
    """Whatever takes the long path comes through one of these, and so closes the short one."""

    def connectionMade(self) -> None:  # noqa: N802
        self.writer = ShortPath(self)
        super().connectionMade()

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        # In place of the reactor's own reader, which it removes in the end only if it has one.
        self.transport.startReading()
        self.transport.reactor._asyncioEventloop.add_reader(
            self.transport.fileno(), self.writer.read
        )

    def read(self) -> None:
        if self.transport.connected:
            self.transport.reactor._readOrWrite(self.transport, True)

    def check_timeouts(self) -> None:
        if self.writer.heard:
            self.writer.heard, self.last_ping = False, time.time()
        if time.time() - self.last_ping > self.server.ping_interval:
            in_turn(super().check_timeouts)  # a crowd that came together is due its pings together
        else:
            super().check_timeouts()

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        self.writer.clear = False
        super().dataReceived(data)

    def sendData(self, *arguments: Any, **options: Any) -> None:  # noqa: N802
        self.writer.clear = False
        super().sendData(*arguments, **options)

    def dropConnection(self, abort: bool = False) -> None:  # noqa: N802
        self.writer.clear = False
        super().dropConnection(abort)

    def connectionLost(self, *reason: Any) -> None:  # noqa: N802
        self.writer.clear = False
        super().connectionLost(*reason)
        self.writer = CLOSED_WRITER  # or the two would keep each other alive
