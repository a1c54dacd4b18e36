"""How fast one socket may send."""

PER_SECOND = 100
BURST = 200


class Throttle:
    """A token bucket that goes into debt: refused messages count too, as they cost as much."""

    __slots__ = ("_left", "_spent_at")

    def __init__(self, now: int) -> None:
        self._left: float = BURST
        self._spent_at = now

    def admits(self, now: int) -> bool:
        left = self._left + (now - self._spent_at) * PER_SECOND / 1000
        self._left, self._spent_at = (left if left < BURST else BURST) - 1, now
        return self._left >= 0

    @property
    def flooded(self) -> bool:
        return self._left < -BURST
