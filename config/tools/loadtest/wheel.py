"""One timer for all the players' inputs, with a slot for each millisecond."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from time import perf_counter

from config.tools.loadtest.tally import Tally

GOLDEN = (5**0.5 - 1) / 2


def place_of(serial: int) -> float:
    """A room's place in a period, from 0 to 1. However many rooms there are, they lie evenly."""
    return serial * GOLDEN % 1


class Wheel:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._slots: defaultdict[int, list[Callable[[], None]]] = defaultdict(list)
        self._done = int(perf_counter() * 1000)
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(0.001, self._turn)

    def on_next_beat(self, period: float, place: float, call: Callable[[], None]) -> None:
        """Beats come each `period` ms, at `place` within it. Those that were missed are skipped."""
        after = self._done + 1
        self._slots[after + int((place * period - after) % period)].append(call)

    def stop(self) -> None:
        self._timer.cancel()

    def _turn(self) -> None:
        self._timer = self._loop.call_later(0.001, self._turn)
        first, self._done = self._done + 1, int(perf_counter() * 1000)
        for slot in range(first, self._done + 1):
            if calls := self._slots.pop(slot, None):
                for call in calls:
                    call()
                self._tally.lateness.add(perf_counter() - slot / 1000)
