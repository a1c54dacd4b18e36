"""The arena's figures and pickups: how they move, and how they are packed into a view."""

from dataclasses import dataclass, field
from enum import IntEnum

PX = 5  # Lengths are in fifths of a pixel, so that every step is a whole number.
WIDTH = 800 * PX
HEIGHT = 600 * PX
RADIUS = 18 * PX  # A figure's radius. Its centre stays this far from the walls.
RIGHTMOST = WIDTH - RADIUS
LOWEST = HEIGHT - RADIUS
GRID = 10 * PX  # Pickups lie on this grid, so that they pack into small numbers.
MARGIN = 3 * GRID  # The least distance between a pickup and a wall.
REACH = 30 * PX  # A figure takes a pickup that is nearer than this.

HEADINGS = ("stop", "n", "ne", "e", "se", "s", "sw", "w", "nw")
STEPS = (
    (0, 0), (0, -20), (14, -14), (20, 0), (14, 14), (0, 20), (-14, 14), (-20, 0), (-14, -14),
)  # fmt: skip
BOOSTED_STEPS = tuple((x * 3 // 2, y * 3 // 2) for x, y in STEPS)
LONGEST_STEP = max(x for x, _ in BOOSTED_STEPS)  # No diagonal step is longer.


@dataclass(slots=True)
class Figure:
    x: int
    y: int
    heading: int = 0  # an index into HEADINGS
    boost: int = 0  # ticks left
    skip_checks: int = 0  # No pickup can come within reach for this many ticks.

    def step(self) -> None:
        """Move for one tick, sliding along any wall. static/movement.js must do the same."""
        if self.boost:
            self.boost -= 1
            across, down = BOOSTED_STEPS[self.heading]
        else:
            across, down = STEPS[self.heading]
        x, y = self.x + across, self.y + down
        self.x = RADIUS if x < RADIUS else RIGHTMOST if x > RIGHTMOST else x
        self.y = RADIUS if y < RADIUS else LOWEST if y > LOWEST else y

    def pack(self) -> int:
        return ((self.boost * len(HEADINGS) + self.heading) * HEIGHT + self.y) * WIDTH + self.x


class Kind(IntEnum):
    PLAIN = 0
    BONUS = 1
    SPEED = 2


WORTH = {Kind.PLAIN: 5, Kind.BONUS: 10}


@dataclass(frozen=True, slots=True)
class Pickup:
    x: int
    y: int
    kind: Kind
    knocked_out: bool = False  # Such a coin is extra, and is not replaced when it is taken.
    packed: int = field(init=False)

    def __post_init__(self) -> None:
        packed = self.kind * 10_000 + self.x // GRID * 100 + self.y // GRID
        object.__setattr__(self, "packed", packed)  # Computed once, as every frame needs it.


def gap_squared(one: Figure | Pickup, other: Figure | Pickup) -> int:
    across, down = one.x - other.x, one.y - other.y
    return across * across + down * down
