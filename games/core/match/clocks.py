"""The seats' clocks in a turn game, in milliseconds of play."""

from collections.abc import Sequence

from games.core.contract import Seat, TimeControl

# Rules may move for a seat whose time ran out. With no time at all, it would run out again at once.
LEAST_AFTER_TIMEOUT_MS = 1000


class Clocks:
    def __init__(self, control: TimeControl, seats: int) -> None:
        self.control = control
        self.running: Sequence[Seat] = ()
        self._left = [control.limit_ms] * seats
        self._read_at = 0

    def left(self, at: int) -> list[int]:
        spent = at - self._read_at
        return [
            max(0, left - spent) if seat in self.running else left
            for seat, left in enumerate(self._left)
        ]

    def reach(self, at: int) -> None:
        self._left = self.left(at)
        self._read_at = at

    def press(self, seat: Seat) -> None:
        """The seat's decision is over."""
        if self.control.per_move:
            self._left[seat] = self.control.limit_ms
        else:
            left = self._left[seat] or LEAST_AFTER_TIMEOUT_MS
            self._left[seat] = left + self.control.increment_ms

    def next_expiry(self) -> int:
        return self._read_at + min(self._left[seat] for seat in self.running)

    def expired(self, at: int) -> list[Seat]:
        return [seat for seat in self.running if self._left[seat] <= at - self._read_at]
