"""What stands on the arena's field, how it moves, and how it is packed for a view."""

from dataclasses import dataclass, field
from enum import IntEnum

PX = 5  # lengths are in fifths of a pixel, which makes every step a whole number
WIDTH = 800 * PX
HEIGHT = 600 * PX
RADIUS = 18 * PX  # of a figure, which is how near to a wall its centre can come
RIGHTMOST = WIDTH - RADIUS
LOWEST = HEIGHT - RADIUS
GRID = 10 * PX  # pickups lie on its crossings, so that their numbers are short

HEADINGS = ("stop", "n", "ne", "e", "se", "s", "sw", "w", "nw")
STEPS = (
    (0, 0), (0, -20), (14, -14), (20, 0), (14, 14), (0, 20), (-14, 14), (-20, 0), (-14, -14),
)  # fmt: skip
BOOSTED_STEPS = tuple((x * 3 // 2, y * 3 // 2) for x, y in STEPS)
LONGEST_STEP = max(x for x, _ in BOOSTED_STEPS)  # no diagonal one is longer


@dataclass(slots=True)
class Figure:
    x: int
    y: int
    heading: int = 0  # an index into HEADINGS
    boost: int = 0  # ticks left
    aloof: int = 0  # ticks in which it cannot reach any pickup that lies there now

    def step(self) -> None:
        """Move for one tick, sliding along any wall. The browser has a twin of this."""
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


@dataclass(frozen=True, slots=True)
class Pickup:
    x: int
    y: int
    kind: Kind
    packed: int = field(init=False)

    def __post_init__(self) -> None:
        packed = self.kind * 10_000 + self.x // GRID * 100 + self.y // GRID
        object.__setattr__(self, "packed", packed)  # once, as every frame needs it
