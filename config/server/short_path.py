"""A short way through Daphne for the small text frames that make up nearly all traffic.

All else is left to Autobahn. This reads private fields of it and of Twisted, so pyproject.toml
bounds their versions. It works on the bare socket, and so must never be given a TLS transport.
"""

from functools import lru_cache
from time import time

from autobahn.websocket.protocol import WebSocketProtocol

from config.server.guards import GuardedSocket

OPEN = WebSocketProtocol.STATE_OPEN
WHOLE_TEXT = 0x81  # a frame's first byte: final, without extensions, text
MASKED = 0x80
SHORT = 126  # a length below this fits in a frame's second byte
MEDIUM = 2**16
HEADER = 6  # of a short frame from a client: two bytes, then the mask


@lru_cache(maxsize=1)  # a room's sockets are sent the same text in turn
def _frame(text: str) -> bytes | None:
    payload = text.encode()
    if len(payload) < SHORT:
        return bytes((WHOLE_TEXT, len(payload))) + payload
    if len(payload) < MEDIUM:
        return bytes((WHOLE_TEXT, SHORT)) + len(payload).to_bytes(2) + payload
    return None


class ShortPathSocket(GuardedSocket):
    def send_text(self, text: str) -> None:
        """Twisted would queue the frame, and write it on the loop's next turn."""
        transport, frame = self.transport, _frame(text)
        if self.state != OPEN or frame is None or transport.dataBuffer or transport._tempDataLen:
            super().send_text(text)
            return
        try:
            sent = transport.socket.send(frame)
        except OSError:  # full or broken, which Twisted will find for itself
            sent = 0
        if sent < len(frame):
            transport.write(frame[sent:])

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        # As the reactor registers it, less the logging context that it builds for every read.
        reactor, transport = self.transport.reactor, self.transport
        if transport in reactor._readers:
            reactor._asyncioEventloop.add_reader(
                transport.fileno(), reactor._readOrWrite, transport, True
            )

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        size = len(data) - HEADER
        if (
            0 < size < SHORT
            and data[0] == WHOLE_TEXT
            and data[1] == MASKED | size
            and self.on_text
            and self.state == OPEN
            and not (self.data or self.current_frame or self.inside_message)
            and not self.autoPingTimeoutCall  # which any message must cancel
            and self.application_queue.empty()
        ):
            mask = int.from_bytes((data[2:HEADER] * 32)[:size])
            payload = (int.from_bytes(data[HEADER:]) ^ mask).to_bytes(size)
            if payload.isascii():
                self.last_ping = time()
                self.on_text(payload.decode())
                return
        super().dataReceived(data)
