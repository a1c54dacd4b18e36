"""Handles a crowd of connections a few at a time, so that running matches are not held up."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet import tcp

AT_A_TIME = 16  # for each turn of the event loop

_waiting: deque[Callable[[], None]] = deque()


class PacedConnection(tcp.Server):
    """Paces its first read too, as many accepted connections may send their requests at once."""

    _first_read_was_paced = False

    def doRead(self) -> Any:  # noqa: N802
        if self._first_read_was_paced:
            return super().doRead()
        self._first_read_was_paced = True
        self.pauseProducing()  # type: ignore[no-untyped-call]
        call_paced(self.resumeProducing)
        return None


def pace_arrivals(port: Any) -> None:
    """Stops Twisted from accepting ever more connections in each turn while more are waiting."""
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = AT_A_TIME
        accept()

    port.doRead, port.transport = accept_a_few, PacedConnection


def call_paced(callback: Callable[[], None]) -> None:
    """Like `call_soon`, but only a few such callbacks run in each turn of the event loop."""
    if not _waiting:
        asyncio.get_event_loop().call_soon(_run_a_few)
    _waiting.append(callback)


def _run_a_few() -> None:
    loop = asyncio.get_event_loop()
    for _ in range(min(AT_A_TIME, len(_waiting))):
        loop.call_soon(_waiting.popleft())  # If one of them raises, the others still run.
    if _waiting:
        loop.call_soon(_run_a_few)
