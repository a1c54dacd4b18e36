"""One timer for all of a worker's rooms."""

import asyncio
import heapq
from collections.abc import Callable

from games.net.metrics import TICK_LATENESS
from games.net.running import now_ms

SLACK = 1000  # replaced times that the heap may hold beyond one for each room


class Scheduler:
    def __init__(self, wake: Callable[[str], None]) -> None:
        self._wake = wake
        self._due: dict[str, int] = {}
        self._heap: list[tuple[int, str]] = []  # may hold times that `_due` has since replaced
        self._timer: asyncio.TimerHandle | None = None
        self._firing = False

    def plan(self, room: str, due: int | None) -> None:
        """Wake the room by then. An earlier plan stands, as waking early is harmless."""
        if due is None or self._due.get(room, due + 1) <= due:
            return
        self._due[room] = due
        heapq.heappush(self._heap, (due, room))
        if len(self._heap) > 2 * len(self._due) + SLACK:
            self._heap = sorted((time, each) for each, time in self._due.items())
        if self._heap[0] == (due, room) and not self._firing:
            self._set_timer()

    def clear(self) -> None:
        self._due.clear()
        self._heap.clear()
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._heap:
            delay = max(1, self._heap[0][0] - now_ms()) / 1000
            self._timer = asyncio.get_running_loop().call_later(delay, self._fire)

    def _fire(self) -> None:
        now = now_ms()
        TICK_LATENESS.observe(max(0, now - self._heap[0][0]) / 1000)
        self._firing = True
        try:
            while self._heap and self._heap[0][0] <= now:
                due, room = heapq.heappop(self._heap)
                if self._due.get(room) == due:
                    del self._due[room]
                    self._wake(room)
        finally:
            self._firing = False
            self._set_timer()
