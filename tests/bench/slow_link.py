"""A loopback proxy that delays everything, unevenly but in order, as a distant network does."""

import math
import random
import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread

LOOPBACK = "127.0.0.1"
CHUNK = 4096  # Connections take turns on the link with up to so many bytes.


class Direction:
    """One way of the link, which sends one chunk at a time."""

    def __init__(self, bits_a_second):
        self.chunks = []  # This holds all that has been sent, by any connection.
        self._bits_a_second = bits_a_second
        self._free_at, self._lock = 0, Lock()

    def send(self, data):
        """Waits until the last bit has left, and returns that time."""
        with self._lock:
            self.chunks.append(data)
            start = max(self._free_at, time.monotonic())
            self._free_at = sent_at = start + 8 * len(data) / self._bits_a_second
        time.sleep(max(0, sent_at - time.monotonic()))
        return sent_at


class SlowLink:
    """Each way takes half of the round trip, give or take half of the jitter.

    All connections share `bits_a_second`, which each way has for itself. A new connection first
    waits for one round trip, as TCP's handshake does.
    """

    def __init__(self, server_port, round_trip_ms, jitter_ms, bits_a_second=math.inf):
        self._server = (LOOPBACK, server_port)
        self._delays = [(round_trip_ms + sign * jitter_ms) / 2000 for sign in (-1, 1)]
        self.carrying = Event()  # While this is clear the link is dead, yet nothing is closed.
        self.carrying.set()
        self.up, self.down = Direction(bits_a_second), Direction(bits_a_second)
        self._chance = random.Random(0)
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        _start(self._accept)
        return self

    def __exit__(self, *error):
        # Closing alone would leave `accept` waiting, and able to take a later link's connections.
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._server)
                opens_at = time.monotonic() + sum(self._delays)
                for source, sink, direction in ((*ends, self.up), (*ends[::-1], self.down)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    _start(self._read, source, direction, opens_at, on_the_way := SimpleQueue())
                    _start(_write, sink, on_the_way, self.carrying)

    def _read(self, source, direction, opens_at, on_the_way):
        with suppress(OSError):
            while data := source.recv(CHUNK):
                sent_at = direction.send(data)
                due = max(sent_at, opens_at) + self._chance.uniform(*self._delays)
                on_the_way.put((due, data))
        on_the_way.put(None)


def _write(sink, on_the_way, carrying):
    with suppress(OSError):
        for due, data in iter(on_the_way.get, None):
            time.sleep(max(0, due - time.monotonic()))
            carrying.wait()
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _start(work, *arguments):
    Thread(target=work, args=arguments, daemon=True).start()
