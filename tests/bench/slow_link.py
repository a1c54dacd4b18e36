"""A loopback proxy that delays everything, unevenly but in order, as a distant network does."""

import random
import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread

LOOPBACK = "127.0.0.1"


class SlowLink:
    """Each way takes half of the round trip, give or take half of the jitter."""

    def __init__(self, server_port, round_trip_ms, jitter_ms):
        self._server = (LOOPBACK, server_port)
        self._delays = [(round_trip_ms + sign * jitter_ms) / 2000 for sign in (-1, 1)]
        self.carrying = Event()  # While this is clear the link is dead, yet nothing is closed.
        self.carrying.set()
        self._chance = random.Random(0)
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        _start(self._accept)
        return self

    def __exit__(self, *error):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._server)
                for source, sink in (ends, ends[::-1]):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    _start(self._read, source, on_the_way := SimpleQueue())
                    _start(_write, sink, on_the_way, self.carrying)

    def _read(self, source, on_the_way):
        with suppress(OSError):
            while data := source.recv(65536):
                on_the_way.put((time.monotonic() + self._chance.uniform(*self._delays), data))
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
