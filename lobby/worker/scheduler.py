"""One timer for all of a worker's rooms."""

import asyncio
import heapq
import math
from collections.abc import Callable

from games.net.metrics import TICK_LATENESS
from games.net.tasks import now_ms

MAX_STALE_TIMES = 1000  # The heap is built anew once its stale times outnumber the rooms by this.
# Between turns, the event loop sends the frames that have been made and reads new inputs. Shorter
# turns would get frames out sooner, but each turn costs about as much as waking one more room.
ROOMS_A_TURN = 16
# Turns in a loop that is busy with other work would take long, so rooms this late all go at once.
TAKE_TURNS_FOR_MS = 8


class Scheduler:
    def __init__(self, wake: Callable[[str], None], *, in_turns: bool = False) -> None:
        """Turns suit a layer on which a send costs next to nothing."""
        self._wake = wake
        self._in_turns = in_turns
        self._due: dict[str, int] = {}
        self._rooms_at: dict[int, list[str]] = {}  # A room may since have got an earlier time.
        self._times: list[int] = []  # This heap holds the keys of `_rooms_at`.
        self._timer: asyncio.Handle | None = None
        self._firing = False

    def plan(self, room: str, due: int | None) -> None:
        """Wake the room by then. An earlier plan stands, as waking early is harmless."""
        if due is None or self._due.get(room, due + 1) <= due:
            return
        self._due[room] = due
        if (rooms := self._rooms_at.get(due)) is not None:
            rooms.append(room)
            return
        self._rooms_at[due] = [room]
        heapq.heappush(self._times, due)
        if len(self._times) > 2 * len(self._due) + MAX_STALE_TIMES:
            self._times = sorted(set(self._due.values()))
            self._rooms_at = {time: self._rooms_at[time] for time in self._times}
        if self._times[0] == due and not self._firing:
            self._set_timer()

    def clear(self) -> None:
        self._due.clear()
        self._rooms_at.clear()
        self._times.clear()
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._times:
            delay = max(1, self._times[0] - now_ms()) / 1000
            self._timer = asyncio.get_running_loop().call_later(delay, self._fire)

    def _fire(self) -> None:
        TICK_LATENESS.observe(max(0, now_ms() - self._times[0]) / 1000)
        self._take_turn()

    def _take_turn(self) -> None:
        now = now_ms()
        on_time = self._in_turns and now - self._times[0] < TAKE_TURNS_FOR_MS
        left = ROOMS_A_TURN if on_time else math.inf
        self._firing = True
        try:
            while left and self._times and (due := self._times[0]) <= now:
                rooms = self._rooms_at[due]
                room = rooms.pop(0)
                if not rooms:
                    del self._rooms_at[heapq.heappop(self._times)]
                if self._due.get(room) == due:
                    del self._due[room]
                    left -= 1
                    self._wake(room)
        finally:
            self._firing = False
            if self._times and not left and self._times[0] <= now:
                self._timer = asyncio.get_running_loop().call_soon(self._pause_for_reading)
            else:
                self._set_timer()

    def _pause_for_reading(self) -> None:
        """The last turn's frames have just been sent, and inputs may have arrived meanwhile."""
        self._timer = asyncio.get_running_loop().call_soon(self._take_turn)
