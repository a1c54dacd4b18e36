"""The wait for players whose seats the queue has reserved."""

from typing import NamedTuple

from games.core.match.journal import Player
from games.core.room.seating import Seating

ARRIVAL_MS = 20_000


class Reservation(NamedTuple):
    expected: int
    deadline: int | None  # None once all have arrived

    def has_failed(self, seating: Seating, now: int) -> bool:
        return len(seating) < self.expected or (self.deadline is not None and self.deadline <= now)

    def blameless(self, seating: Seating) -> list[Player]:
        """If somebody stood up, the rest had not had their full time to arrive."""
        cut_short = len(seating) < self.expected
        return [each.player for each in seating if each.connected or cut_short]
