"""Deals with a crowd a few at a time, so that the matches in play go on between them."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet import tcp

AT_A_TIME = 16  # for each turn of the event loop

_chores: deque[Callable[[], None]] = deque()


class PacedConnection(tcp.Server):
    """Its first request waits for a turn: many may be accepted before any of them speaks."""

    _has_had_its_turn = False

    def doRead(self) -> Any:  # noqa: N802
        if self._has_had_its_turn:
            return super().doRead()
        self._has_had_its_turn = True
        self.pauseProducing()  # type: ignore[no-untyped-call]
        in_turn(self.resumeProducing)
        return None


def pace_arrivals(port: Any) -> None:
    """Twisted accepts more at each turn for as long as more are waiting."""
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = AT_A_TIME
        accept()

    port.doRead, port.transport = accept_a_few, PacedConnection


def in_turn(chore: Callable[[], None]) -> None:
    if not _chores:
        asyncio.get_event_loop().call_soon(_do_a_few)
    _chores.append(chore)


def _do_a_few() -> None:
    loop = asyncio.get_event_loop()
    for _ in range(min(AT_A_TIME, len(_chores))):
        loop.call_soon(_chores.popleft())  # each alone, so that one's failure skips no other
    if _chores:
        loop.call_soon(_do_a_few)
