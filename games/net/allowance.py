"""How fast one socket may send."""

PER_SECOND = 100
BURST = 200


class Allowance:
    """A token bucket that goes into debt: refused messages count too, as they cost as much."""

    def __init__(self, now: int) -> None:
        self._left: float = BURST
        self._spent_at = now

    def spend(self, now: int) -> bool:
        earned = (now - self._spent_at) * PER_SECOND / 1000
        self._left, self._spent_at = min(BURST, self._left + earned) - 1, now
        return self._left >= 0

    @property
    def flooded(self) -> bool:
        return self._left < -BURST
